package discover

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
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
	inProject, err := filepath.Rel(s.entry.project, command)
	return filepath.IsAbs(command) && (s.Config.Scope != scopeProject || err != nil || !filepath.IsLocal(inProject))
}

// Unwrap makes a proxy's entry stand for the server behind it. shown is that server as the config spells it.
func (s *Server) Unwrap(inner, shown Launch) {
	if _, err := exec.LookPath(s.Launch.Command); err != nil {
		s.Warnings = append(s.Warnings, "its client cannot start it, as the proxy is not at "+s.Config.Command+"; correct the command")
	}
	s.Written = append(s.Written, shown.asWritten(s.Config.File))

	env := map[string]*string{}
	maps.Copy(env, s.Launch.Env)
	maps.Copy(env, inner.Env)
	inner.Env, inner.Cwd, inner.Dir, inner.InheritEnv = env, s.Launch.Cwd, s.Launch.Dir, s.Launch.InheritEnv
	s.Launch = inner
	describe(&s.Config, inner, shown.Command, shown.Args, shown.URL)
}
