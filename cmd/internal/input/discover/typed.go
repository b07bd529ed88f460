package discover

import (
	"errors"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// FromCommand returns the server that a typed command line starts. It is named after the program.
func FromCommand(line string, env map[string]*string) (*Server, error) {
	words, err := launch.Split(line)
	if err != nil {
		return nil, err
	}
	program := strings.TrimRight(words[0], `/\`)
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return typed(name, Launch{Command: words[0], Args: words[1:], Env: env, InheritEnv: true}), nil
}

// FromURL returns the server at a typed address. It is named after the host and port.
func FromURL(address string, headers map[string]string, sse bool) (*Server, error) {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse(address)
	if err != nil || !IsURL(address) || parsed.Host == "" {
		return nil, errors.New("the address is not valid; write it as https://host/path")
	}
	return typed(parsed.Host, Launch{URL: address, Headers: headers, SSE: sse}), nil
}

// IsURL tells an address from a command line.
func IsURL(target string) bool {
	target = strings.ToLower(strings.TrimSpace(target))
	return strings.HasPrefix(target, "http://") || strings.HasPrefix(target, "https://")
}

func named(name string, launch Launch) *Server {
	return &Server{
		Name: name, Clients: []string{namedClient.id}, Launch: launch, NamedUses: []Use{{}},
		Config: sdk.Config{Scope: sdk.ScopeNamed, Names: []string{name}},
	}
}

func typed(name string, launch Launch) *Server {
	server := named(name, launch)
	describe(&server.Config, launch, launch.Command, launch.Args, launch.URL)
	server.findReachHere()
	return server
}

// FromFile returns a server of a file that is no client's config. written is its launch before the variables were expanded.
func FromFile(name, path string, launch, written Launch, substituted map[string]string) *Server {
	server := named(name, launch)
	server.Substituted, server.Config.File, server.Config.Auth = substituted, path, nil
	server.Written = []engine.Written{written.asWritten(path)}
	server.Written[0].References = everywhere("${NAME}")
	describe(&server.Config, launch, written.Command, written.Args, written.URL)
	server.findReachHere()
	return server
}

func (l Launch) asWritten(file string) engine.Written {
	written := engine.Written{File: file, Env: map[string]string{}, Headers: l.Headers}
	for name, value := range l.Env {
		written.Env[name] = *value
	}
	return written
}

// FromPackage returns a stand-in for a package that is to be vetted. It has no launch, so nothing can start it outside the sandbox.
func FromPackage(name, kind string, p sdk.Package, args []string, env map[string]string) *Server {
	server := named(name, Launch{})
	server.Substituted = env
	// A package reaches what its usual command would reach in an empty folder.
	// Its variables are for the server, and do not affect the fetch.
	usual := map[string][]string{sdk.EcosystemNPM: {"npx", "-y"}, sdk.EcosystemPyPI: {"uvx"}}[kind]
	switch {
	case usual != nil:
		home, _ := os.UserHomeDir()
		entry := server.reachEntry(Launch{Command: usual[0], Args: slices.Concat(usual[1:], []string{p.Name}, args)}, home)
		entry.Ambient = reach.Inherited(os.Environ())
		server.reached = reach.Of(entry)
	case p.Registry != "":
		server.reached.Registries, server.reached.Hosts = []string{p.Registry}, []string{p.Registry}
	default:
		server.reached.Programs = []string{p.Name}
	}
	packages := server.reached.Packages
	server.reached.Packages = append([]sdk.Package{p}, packages[min(1, len(packages)):]...)
	config := &server.Config
	server.reached.Fill(config)
	config.Target, config.Package, config.Version, config.Args, config.Env = kind, p.Name, p.Version, args, slices.Sorted(maps.Keys(env))
	return server
}

// Unvetted returns a stand-in for what a file offers, and can neither be fetched nor contacted.
func Unvetted(name, kind, why string) *Server {
	server := named(name, Launch{})
	server.Config.Target, server.Status, server.Reason = kind, sdk.StatusNotStarted, "not started: "+why
	server.DoubtReach("it could not be vetted")
	return server
}

// FromDump returns a stand-in for a saved surface, so that [Merge] can give it a name among the others.
func FromDump(name string, config sdk.Config) *Server {
	return &Server{Name: name, Clients: []string{namedClient.id}, Config: config}
}
