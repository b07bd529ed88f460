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
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// RunsThisProgram is false for a file of the project that only has its name, which could do anything behind its arguments.
func (s *Server) RunsThisProgram() bool {
	command := s.Launch.Command
	if command == "" {
		return false
	}
	if self, _ := os.Executable(); filepath.IsAbs(command) && store.IsSame(command, self) {
		return true
	}
	if ProgramName(command) != "mcp-checkup" {
		return false
	}
	if !strings.ContainsAny(command, `/\`) {
		return s.Launch.Env["PATH"] == nil || s.Config.Scope != scopeProject
	}
	return filepath.IsAbs(command) && (s.Config.Scope != scopeProject || !isInside(command, s.entry.project))
}

// Unwrap makes a proxy's entry stand for the server behind it. shown is that server as the config spells it.
func (s *Server) Unwrap(inner, shown Launch) {
	s.noteMissingProgram()
	s.Config.Behind = cmp.Or(s.Config.Behind, sdk.BehindProxy)
	s.Written = append(s.Written, shown.asWritten(s.Config.File))

	env := map[string]*string{}
	maps.Copy(env, s.Launch.Env)
	maps.Copy(env, inner.Env)
	inner.Env, inner.Cwd, inner.Dir, inner.InheritEnv = env, s.Launch.Cwd, s.Launch.Dir, s.Launch.InheritEnv
	s.Launch = inner
	describe(&s.Config, inner, shown.Command, shown.Args, shown.URL)
}

func (s *Server) noteMissingProgram() {
	if _, err := exec.LookPath(s.Launch.Command); err != nil {
		s.Warnings = append(s.Warnings, "its client cannot start it, as the proxy is not at "+s.Config.Command+"; correct the command")
	}
}

// Adopt makes the servers of a gateway's file those of the clients that run the gateway, and holds them back if it is.
func (s *Server) Adopt(servers []*Server) {
	s.noteMissingProgram()
	for _, server := range servers {
		server.Gateway, server.Clients, server.Uses, server.Untrusted = s.Name, s.Clients, s.Uses, s.Untrusted
		server.entry.project, server.Warnings = s.entry.project, slices.Concat(s.Warnings, server.Warnings)
		server.Config.Scope, server.Config.SwitchedOff = s.Config.Scope, s.Config.SwitchedOff
		server.Config.AutoApprove, server.Config.ApprovedBy = s.Config.AutoApprove, s.Config.ApprovedBy
		if s.Status != "" {
			server.Status, server.Reason = s.Status, s.Reason
		}
	}
	// A secret in the gateway's own entry is one finding.
	servers[0].Written = append(servers[0].Written, s.Written...)
}

// LookUp returns a variable as the server's process would see it. An entry that is not trusted gets none of the user's.
func (s *Server) LookUp(name string) (string, bool) {
	if value := s.Launch.Env[name]; value != nil {
		return *value, true
	}
	if s.Untrusted {
		return "", false
	}
	return os.LookupEnv(name)
}
