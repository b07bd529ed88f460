package checkup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Setup is all that is known before a server is started. Every fault in a named file has shown by then.
type Setup struct {
	*Policy
	*input.Declared
	Servers []*discover.Server
	Skipped []discover.Skipped
	// Shapes holds what our own proxy or gateway serves of each server that stands behind it.
	Shapes map[*discover.Server]*trim.Shape
	// Collected has an element for each server, once they are collected.
	Collected []collect.Result
	// BeforeAsking may stop a run once it is measured, before a model is paid. It may be nil.
	BeforeAsking func(*sdk.Inventory) error

	denials []Finding
	// served holds the tools of the servers with a shape, as they are served.
	served map[string][]sdk.Tool
}

// Find reads the sources and the policy. The caller must close the setup, unless there is an error.
func Find(ctx context.Context, options *Options, out *console.Console) (*Setup, error) {
	return find(ctx, options, out, false)
}

func find(ctx context.Context, options *Options, out *console.Console, isOfOne bool) (s *Setup, err error) {
	s = &Setup{Shapes: map[*discover.Server]*trim.Shape{}, served: map[string][]sdk.Tool{}}
	if err = options.PrepareModel(ctx, out); err == nil {
		s.Declared, err = options.Sources.Read()
	}
	if err == nil {
		s.Policy, err = open(ctx, options, out, s.ProjectFiles())
	}
	if err != nil {
		return nil, err
	}
	s.isOfOne = isOfOne
	configured, skipped := s.Resolve(discover.Trust{Directory: s.trusted.Directory, Files: s.trusted.Files}, options.Sources.Servers)
	servers := discover.Merge(slices.Concat(configured, s.Others, s.switchedOff(skipped)))
	if s.Servers, err = options.Sources.Select(discover.QualifyNames(s.seeThrough(servers)), skipped); len(options.Sources.Servers) == 0 {
		s.Skipped = skipped
	}
	if len(s.Errors) > 0 || isOfOne {
		s.seeOnlySome()
	}
	return s, err
}

// FindOne is like [Find], for a command that takes one server and does this to it.
func FindOne(ctx context.Context, options *Options, out *console.Console, verb string) (*Setup, error) {
	sources := &options.Sources
	if !sources.AreNamed() && len(sources.Servers) == 0 {
		return nil, errors.New("name the server to " + verb + ": a command, a URL, --config FILE, --tools-json FILE or --server NAME")
	}
	s, err := find(ctx, options, out, true)
	if err != nil {
		return nil, err
	}
	switch s.LeaveOutSwitchedOff(); len(s.Servers) {
	case 0:
		return nil, fmt.Errorf("there is no server to %s%s; add one, or pick a disabled one with --server", verb, sources.Where())
	case 1:
		return s, nil
	}
	return nil, fmt.Errorf("there are several servers%s; pick one with --server: %s", sources.Where(), input.Names(s.Servers))
}

// FindRemote returns the one server with a URL that an argument means. One that is to be contacted must not be denied.
func FindRemote(ctx context.Context, options *Options, out *console.Console, args []string, isContacted bool) (*discover.Server, error) {
	switch sources := &options.Sources; {
	case len(args) != 1 || strings.TrimSpace(args[0]) == "":
		return nil, errors.New("name one server, by its URL or its configured name")
	case !discover.IsURL(args[0]):
		sources.Servers = args
	case len(sources.Configs) > 0:
		return nil, errors.New("--config is where a name is looked up, and a URL needs none; leave one of them out")
	default:
		sources.HTTP = args
	}
	options.SkipsPins = true
	s, err := Find(ctx, options, out)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if isContacted && s.HasPacks() {
		_, err = s.admitAll(ctx)
	}
	server := s.Servers[0]
	switch {
	case err != nil:
	case slices.ContainsFunc(s.Servers, func(other *discover.Server) bool { return other.Launch.URL != server.Launch.URL }):
		err = fmt.Errorf("several servers have that name; pick one: %s", input.Names(s.Servers))
	case server.Status != "":
		err = fmt.Errorf("%s: %s", server.Name, server.Reason)
	case server.Launch.URL == "":
		err = fmt.Errorf("%s is started as a command, and only a server with a URL has a login; give it its key in its env", server.Name)
	}
	return server, err
}

// ForServers returns the setup of a gateway's own servers.
func (p *Policy) ForServers(servers []*discover.Server) *Setup {
	p.seeOnlySome()
	return &Setup{Policy: p, Declared: &input.Declared{Configs: &discover.Configs{}}, Servers: servers}
}

// switchedOff returns the servers that a project has turned off, if a check is locked: one line would turn them on after the scan.
func (s *Setup) switchedOff(skipped []discover.Skipped) (servers []*discover.Server) {
	for _, entry := range skipped {
		if server := entry.OfProject; server != nil && s.Settings.HasLocks() {
			server.Status, server.Reason = sdk.StatusNotStarted, "not started, because it is "+entry.Reason+"; the locked checks judge it all the same"
			server.Config.SwitchedOff, server.Untrusted, server.Uses = true, true, nil
			servers = append(servers, server)
		}
	}
	return servers
}

// LeaveOutSwitchedOff is for a command that gives no verdict on the whole setup.
func (s *Setup) LeaveOutSwitchedOff() {
	s.Servers = slices.DeleteFunc(s.Servers, func(server *discover.Server) bool { return server.Config.SwitchedOff })
}

// mostNested ends the search in a gateway's file that names itself.
const mostNested = 4

// seeThrough puts the servers behind our own proxies and gateways in their place.
func (s *Setup) seeThrough(servers []*discover.Server) []*discover.Server {
	for depth := 0; depth <= mostNested && s.options.SeeThrough != nil; depth++ {
		var next []*discover.Server
		for _, server := range servers {
			if server.Status == sdk.StatusFailed {
				next = append(next, server)
				continue
			}
			behind, err := s.options.SeeThrough(server)
			isPicked := func(inner Behind) bool {
				return inner.Gateway == "" || slices.Contains(s.options.Sources.Servers, inner.Name)
			}
			if s.isOfOne && !slices.ContainsFunc(behind, isPicked) { // a gateway is one server too
				behind = nil
			}
			if depth == mostNested && behind != nil {
				behind, err = nil, &textfile.Error{Path: server.Config.File, Err: errors.New("its proxies and gateways lead in a circle; remove one")}
			}
			if err != nil {
				s.Errors = append(s.Errors, err)
				server.Status, server.Reason = sdk.StatusFailed, err.Error()
			}
			if behind == nil {
				next = append(next, server)
			}
			for _, inner := range behind {
				next, s.Shapes[inner.Server] = append(next, inner.Server), inner.Shape.Inside(s.Shapes[server])
			}
		}
		servers = next
	}
	return servers
}
