// Package confined makes the command that starts a configured server in its sandbox.
package confined

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Server is a server that may only start in a sandbox.
type Server struct {
	launch discover.Launch
	env    launch.Environment
	keeps  []string
	// programs are those of this machine that its command line runs, as [reach.Facts] has them.
	programs []string
	home     string
	// cached is nil unless a runner such as npx would fetch it.
	cached *cachedPackage

	warn    func(string)
	refused sync.Map
}

// New finds every fault that shows without a fetch or a start. inherited is what the server would get with no sandbox, and keeps lists the
// policy's files, which stay read-only. warn gets texts that are not masked, from any goroutine.
func New(server *discover.Server, inherited launch.Environment, keeps []string, warn func(string)) (*Server, error) {
	confine.Prepare()
	l := server.Launch
	l.Dir, _ = filepath.Abs(l.Dir)
	s := &Server{launch: l, env: environmentOf(inherited, l.Sandbox.Variables), keeps: keeps, warn: warn}
	facts := factsOf(l, inherited)
	switch {
	case l.StartsContainer():
		return nil, errors.New("a container is run by its daemon, outside any sandbox; " +
			"remove the sandbox, and limit its mounts and network")
	case server.RunsThisProgram():
		return nil, errors.New("a proxy or gateway cannot be confined as a whole; give the sandbox to each server behind it")
	}
	err := CheckGrants(l)
	if err == nil {
		s.cached, err = packageOf(l, facts, inherited)
	}
	if err != nil {
		return nil, err
	}
	// The server keeps its home across a new version and new arguments.
	identity := slices.Clone(facts.Programs)
	if s.programs = facts.Programs; s.cached != nil {
		identity = append(identity, facts.Packages[0].Ecosystem, facts.Packages[0].Name)
	}
	if s.home, err = store.UserFile(filepath.Join("homes", digestOf(l.Sandbox.Gateway, l.Sandbox.Name, identity))); err != nil {
		return nil, err
	}
	// A gateway would go on without this server, whereas a proxy fails with its start.
	if l.Sandbox.Gateway != "" {
		_, err = confine.Available()
	}
	return s, err
}

func factsOf(l discover.Launch, inherited launch.Environment) reach.Facts {
	home, _ := os.UserHomeDir()
	dir, _ := filepath.Abs(l.Dir)
	return reach.Of(reach.Entry{Command: l.Command, Args: l.Args, Env: steering(inherited), Dir: dir, Home: home, ReadsConfigs: true})
}

func digestOf(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s", jsonio.Encode(values)))
	return fmt.Sprintf("%x", sum[:12])
}

// Command fetches the server's package if it is not in the cache. It is called for each start, since folders may have changed.
func (s *Server) Command(ctx context.Context) (*launch.Command, error) {
	l := s.launch
	if err := CheckGrants(l); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.home, 0o700); err != nil {
		return nil, fmt.Errorf("it needs a home of its own: %w; make the user's config folder writable", err)
	}
	box := &confine.Box{Home: s.home, Hosts: l.Sandbox.Hosts, Memory: int64(l.Sandbox.MemoryMB) << 20, Tell: s.tell}
	box.Read, box.Write = Paths(l)
	command := &launch.Command{Program: l.Command, Args: l.Args, Env: maps.Clone(s.env), Dir: l.Dir, Box: box}
	code := code{dir: l.Dir, searchPath: s.env["PATH"], writable: resolveAll(append([]string{s.home}, box.Write...))}
	kept, err := readOnly(s.keeps, code.writable)
	if err != nil {
		return nil, err
	}
	if box.Read = append(box.Read, kept...); s.cached == nil {
		if code.addCommand(l.Command, l.Args); filepath.Base(l.Command) != l.Command && !filepath.IsAbs(l.Command) {
			command.Program = filepath.Join(l.Dir, l.Command)
		}
	} else {
		ready, err := s.cached.open(ctx, s.runStep)
		if err != nil {
			return nil, err
		}
		box.Read = slices.Concat(box.Read, ready.Runtime, []string{ready.Folder})
		command.Program, command.Args = ready.Start.Program, slices.Concat(ready.Start.Args, s.cached.args)
		addVariables(command.Env, ready.Start.Env)
		if ready.Start.Env["VIRTUAL_ENV"] != "" { // in a read-only folder, Python would compile every module at every start
			addVariables(command.Env, map[string]string{"PYTHONPYCACHEPREFIX": filepath.Join(s.home, ".cache", "python")})
		}
	}
	for _, program := range s.programs {
		code.addProgram(program)
	}
	code.addCertificates(s.env)
	box.Read = append(box.Read, code.paths...)
	// The server could not keep files in a folder that it cannot see, so it then starts in its own home.
	isNear := func(path string) bool { return store.IsInside(l.Dir, path) || store.IsInside(path, l.Dir) }
	if !slices.ContainsFunc(slices.Concat(box.Read, box.Write), isNear) {
		command.Dir = s.home
	}
	return command, nil
}

// tell tells the user, once, which setting would have allowed a refused host.
func (s *Server) tell(act sdk.Act) {
	subject := act.Subject
	if act.Kind == sdk.ActNetwork && !slices.Contains([]string{"", "80", "443"}, act.Detail) {
		subject = net.JoinHostPort(subject, act.Detail)
	}
	if act.Kind != sdk.ActNetwork && act.Kind != sdk.ActHitLimit {
		return
	}
	if _, isTold := s.refused.LoadOrStore(act.Kind+subject, true); isTold {
		return
	}
	switch box := s.launch.Sandbox; {
	case act.Kind == sdk.ActHitLimit:
		s.warn("it reached the sandbox's limit on " + subject)
	case box.Gateway == "":
		s.warn(fmt.Sprintf("the sandbox refused a connection; to allow it, add --sandbox-host %s", subject))
	default:
		s.warn(fmt.Sprintf("the sandbox refused a connection; to allow it, add %s to sandbox.hosts in %s", subject, box.Gateway))
	}
}

// harmless are the variables that say nothing of the user's files, sockets and logins. A proxy's address may hold a password.
var harmless = []string{"PATH", "USER", "LOGNAME", "TERM", "TZ", "LANG", "LANGUAGE"}

func environmentOf(inherited launch.Environment, configured []string) launch.Environment {
	env, names := maps.Clone(inherited), slices.Concat(harmless, certs.Variables, configured)
	maps.DeleteFunc(env, func(name, _ string) bool { return !slices.Contains(names, name) && !strings.HasPrefix(name, "LC_") })
	return env
}

// addVariables adds those of a package's step, whose PATH comes first.
func addVariables(env launch.Environment, more map[string]string) {
	for name, value := range more {
		if name == "PATH" && env[name] != "" {
			value += string(filepath.ListSeparator) + env[name]
		} else if name != "PATH" {
			value = cmp.Or(env[name], value)
		}
		env.Set(name, value)
	}
}
