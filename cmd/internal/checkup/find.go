package checkup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Setup is all that is known before a server is started. Any fault in a named file has been reported by then.
type Setup struct {
	*Policy
	*input.Declared
	Servers []*discover.Server
	Skipped []discover.Skipped
	// Shapes holds what our own proxy or gateway serves of each server that stands behind it.
	Shapes map[*discover.Server]*trim.Shape
	// Collected has an element for each server, once they are collected.
	Collected []collect.Result
	// BeforeAsking may stop a run after it is measured and before a model is paid for. It may be nil.
	BeforeAsking func(*sdk.Inventory) error

	denials []Finding
	// gateways holds the file of each server that stands behind a gateway.
	gateways map[*discover.Server]*gatewayfile.File
	history  usage.Places
	// served holds the tools of the servers with a shape, as they are served.
	served map[string][]sdk.Tool
}

// Find reads the sources and the policy. The caller must close the setup, unless there is an error.
func Find(ctx context.Context, options *Options, out *console.Console) (*Setup, error) {
	prepareProcess()
	return find(ctx, options, out, toKnown)
}

func find(ctx context.Context, options *Options, out *console.Console, far sight) (s *Setup, err error) {
	s = &Setup{Shapes: map[*discover.Server]*trim.Shape{}, served: map[string][]sdk.Tool{}}
	s.gateways = map[*discover.Server]*gatewayfile.File{}
	if err = options.PrepareModel(ctx, out); err == nil {
		s.Declared, err = options.Sources.Read()
	}
	if err == nil {
		s.Policy, err = open(ctx, options, out, s.ProjectFiles())
	}
	if err != nil {
		return nil, err
	}
	s.isOfOne = far == toPicked
	configured, skipped := s.Resolve(discover.Trust{Directory: s.trusted.Directory, Files: s.trusted.Files}, options.Sources.Servers)
	s.Servers = s.seeThrough(discover.Merge(slices.Concat(configured, s.Others, s.skip(skipped...))), far)
	if options.Sources.AllProjects {
		if err = s.addOtherProjects(far); err != nil {
			return nil, err
		}
	}
	if s.Servers, err = options.Sources.Select(discover.QualifyNames(s.Servers), s.Skipped); len(options.Sources.Servers) > 0 {
		s.Skipped = nil
	}
	if len(s.Errors) > 0 || s.isOfOne {
		s.seeOnlySome()
	}
	s.hasPackages = slices.ContainsFunc(s.Servers, func(server *discover.Server) bool { return server.Config.Target != "" })
	s.locateHistory()
	if s.narrowArtifacts(); err == nil {
		err = s.pickArtifacts()
	}
	return s, err
}

// EnvironmentOf returns the variables with which this run starts a server.
func (s *Setup) EnvironmentOf(server *discover.Server) map[string]string {
	return collect.EnvironmentOf(server.Launch, s.options.Sources.InheritEnv)
}

// FindOne is like [Find], for a command that takes one server only. The verb says, in its errors, what the command does to the server.
func FindOne(ctx context.Context, options *Options, out *console.Console, verb string) (*Setup, error) {
	sources := &options.Sources
	if !sources.AreNamed() && len(sources.Servers) == 0 {
		return nil, errors.New("name the server to " + verb + ": a command, a URL, --config FILE, --tools-json FILE or --server NAME")
	}
	prepareProcess()
	s, err := find(ctx, options, out, toPicked)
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

// FindRemote returns the one server with a URL that an argument means. If it is to be contacted, the policy must not deny it.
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
func (p *Policy) ForServers(servers []Behind) *Setup {
	p.seeOnlySome()
	s := p.forServers()
	s.Servers = discover.QualifyNames(s.seeThrough(s.takeIn(servers, nil), toKnown))
	return s
}

func (p *Policy) forServers() *Setup {
	return &Setup{
		Policy: p, Declared: &input.Declared{Configs: &discover.Configs{}},
		Shapes: map[*discover.Server]*trim.Shape{}, served: map[string][]sdk.Tool{},
		gateways: map[*discover.Server]*gatewayfile.File{},
	}
}
