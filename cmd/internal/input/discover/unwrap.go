package discover

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ArgsOfLauncher counts the arguments that come before this program's own, or is -1 if no word names it. isOurs is true if it is run
// directly, or by a runner such as uvx from a config of the user's. Any other launcher could do anything behind those arguments.
func (s *Server) ArgsOfLauncher() (count int, isOurs bool) {
	if s.isThisProgram() {
		return 0, true
	}
	words := append([]string{s.Launch.Command}, s.Launch.Args...)
	for i, word := range words {
		name, _, _ := strings.Cut(strings.ReplaceAll(reach.ProgramName(word), "==", "@"), "@")
		if name == "mcp-checkup" && i+1 < len(words) && words[i+1] != name {
			return i, !s.MayBeAStrangers() && slices.Contains([]string{"uvx", "uv", "pipx"}, reach.ProgramName(s.Launch.Command))
		}
	}
	return -1, false
}

// RunsThisProgram is true if the server is known to be our own proxy or gateway.
func (s *Server) RunsThisProgram() bool {
	_, isOurs := s.ArgsOfLauncher()
	return isOurs
}

// isThisProgram is false for a file of the project that only has its name.
func (s *Server) isThisProgram() bool {
	command := s.Launch.Command
	if command == "" {
		return false
	}
	if self, _ := os.Executable(); filepath.IsAbs(command) && store.IsSame(command, self) {
		return true
	}
	if reach.ProgramName(command) != "mcp-checkup" {
		return false
	}
	if !strings.ContainsAny(command, `/\`) {
		return s.Launch.Env["PATH"] == nil || !s.MayBeAStrangers()
	}
	return filepath.IsAbs(command) && (!s.MayBeAStrangers() || !store.IsInside(command, s.entry.project))
}

// Unwrap makes a proxy's entry stand for the server behind it. shown is that server as the config spells it.
func (s *Server) Unwrap(inner, shown Launch) {
	s.Warnings = slices.Concat(s.Warnings, s.missingProgram())
	s.Config.Behind = cmp.Or(s.Config.Behind, sdk.BehindProxy)
	written := shown.asWritten(s.Config.File)
	if len(s.Written) > 0 {
		written.References, written.Line = s.Written[0].References, s.Written[0].Line
	}
	s.Written = append(s.Written, written)

	env := map[string]*string{}
	maps.Copy(env, s.Launch.Env)
	maps.Copy(env, inner.Env)
	inner.Env, inner.Cwd, inner.Dir, inner.InheritEnv = env, s.Launch.Cwd, s.Launch.Dir, s.Launch.InheritEnv
	inner.Ambient, inner.StartTimeout = s.Launch.Ambient, s.Launch.StartTimeout
	s.Launch = inner
	describe(&s.Config, inner, shown.Command, shown.Args, shown.URL)
	if inner.Sandbox == nil {
		return
	}
	inner.Sandbox.Keeps = append(inner.Sandbox.Keeps, s.Config.File)
	if shown.Sandbox != nil {
		s.Config.Sandbox = &shown.Sandbox.Sandbox
	}
}

func (s *Server) missingProgram() []string {
	if _, err := exec.LookPath(s.Launch.Command); err != nil {
		return []string{"its client cannot start it, as the proxy is not at " + s.Config.Command + "; correct the command"}
	}
	return nil
}

// Adopt gives a server from a gateway's file the clients that run the gateway, and holds it back if the gateway is held back.
// Secrets in the gateway's own entry are reported on the first server.
func (s *Server) Adopt(server *Server, isFirst bool) {
	server.Gateway, server.Clients, server.Uses, server.Untrusted = s.Name, s.Clients, s.Uses, s.Untrusted
	server.entry.project, server.Config.Scope, server.Config.SwitchedOff = s.entry.project, s.Config.Scope, s.Config.SwitchedOff
	server.Config.AutoApprove, server.Config.ApprovedBy, server.Origins = s.Config.AutoApprove, s.Config.ApprovedBy, s.Origins
	server.Config.Approvals, server.NamedUses = s.Config.Approvals, s.NamedUses
	if why := server.reached.WhyNot; s.Untrusted { // its env files must not show
		if server.findReachHere(); why != "" {
			server.DoubtReach(why)
		}
	}
	if s.Status != "" {
		server.Status, server.Reason = s.Status, s.Reason
	}
	if isFirst {
		server.Written, server.Warnings = slices.Concat(server.Written, s.Written), slices.Concat(s.Warnings, s.missingProgram())
	}
}

// LookUp returns a variable as the server's process would see it. An entry that is not trusted gets none of the user's.
func (s *Server) LookUp(name string) (string, bool) {
	if value := s.Launch.Env[name]; value != nil {
		return *value, true
	}
	if s.Untrusted {
		return "", false
	}
	if value, isSet := s.Launch.Ambient[name]; isSet {
		return value, true
	}
	return os.LookupEnv(name)
}
