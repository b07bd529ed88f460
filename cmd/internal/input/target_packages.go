package input

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// entryKind is the [sdk.Config.Target] of what a server.json offers, and cannot be vetted.
const entryKind = "server.json"

// isPackage is also true for a package that is written wrongly, which must not be taken for a command.
func isPackage(target string) bool {
	_, is, _ := packages.ParseTarget(withLowerScheme(target))
	return is
}

func withLowerScheme(target string) string {
	target = strings.TrimSpace(target)
	for _, scheme := range []string{"npm:", "pypi:", "git+"} {
		if len(target) >= len(scheme) && strings.EqualFold(target[:len(scheme)], scheme) {
			return scheme + target[len(scheme):]
		}
	}
	return target
}

func (s *Sources) addPackage(text string, args []string) error {
	target, _, err := packages.ParseTarget(withLowerScheme(text))
	if err == nil && target.Ecosystem == sdk.EcosystemBundle && !discover.IsURL(target.Name) && !store.Exists(target.Name) {
		err = fmt.Errorf("%s: no such file; check the path", target.Name)
	}
	target.Args = slices.Concat(target.Args, args)
	s.Packages = append(s.Packages, target)
	return err
}

// readPackages adds a stand-in for each package, and for all that each server.json offers.
func (s *Sources) readPackages(into *Declared) error {
	env, err := Pairs("env", s.Env, "=")
	if err != nil {
		return err
	}
	add := func(target packages.Target) *discover.Server {
		server := discover.FromPackage(target.ServerName(), target.Ecosystem, target.Package(), target.Args, env)
		into.Packages[server] = target
		return server
	}
	for _, target := range s.Packages {
		into.Others = append(into.Others, add(target))
	}
	for _, file := range s.Entries {
		entry, err := packages.ReadEntry(file)
		if err != nil {
			return err
		}
		var offered []*discover.Server
		for _, target := range entry.Targets {
			offered = append(offered, add(target))
		}
		for _, remote := range entry.Remotes {
			server := fromRemote(path.Base(entry.Name), remote)
			if s.takesNoRemote && server.Status == "" {
				server.Status, server.Reason = sdk.StatusNotStarted, "not contacted: it is a remote, "+runsNothing
			}
			offered = append(offered, server)
		}
		for _, why := range entry.Others {
			offered = append(offered, discover.Unvetted(path.Base(entry.Name), entryKind, why))
		}
		if s.takesOne && len(s.Servers) == 0 {
			first := max(0, slices.IndexFunc(offered, func(server *discover.Server) bool { return server.Status == "" }))
			offered = offered[first : first+1]
		}
		for _, server := range offered {
			server.Config.File = file
		}
		into.Others = append(into.Others, offered...)
	}
	return nil
}

// fromRemote takes an address that only a stranger's file vouches for. It gets none of the user's headers.
func fromRemote(name string, remote packages.Remote) *discover.Server {
	if strings.ContainsAny(remote.URL, "{}") {
		return discover.Unvetted(name, entryKind, "the URL of its remote is a template; fill that in, and name the URL itself")
	}
	server, err := discover.FromURL(remote.URL, nil, remote.Type == "sse")
	if err != nil {
		return discover.Unvetted(name, entryKind, "the URL of its remote is not valid")
	}
	server.Launch.OnlyPublic = true
	if err := checkRemote(server.Launch.URL); err != nil {
		server.Status, server.Reason = sdk.StatusNotStarted, "not contacted on the word of a file, because "+err.Error()+"; if you "+
			"mean that, name the URL itself"
	}
	return server
}

func checkRemote(address string) error {
	switch parsed, err := url.Parse(address); {
	case err != nil || !redirect.IsPublic(parsed.Hostname()):
		return errors.New("it is on this machine or a private network")
	case parsed.Scheme != "https":
		return errors.New("it has no https URL")
	}
	return nil
}
