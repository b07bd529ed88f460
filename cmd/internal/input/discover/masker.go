package discover

import (
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// NewMasker learns every value that the server is given, since it may repeat any of them.
func (s *Server) NewMasker(inheritEnv bool) *mask.Masker {
	masker := &mask.Masker{}
	for name, value := range s.Substituted {
		masker.Learn(name, value)
	}
	for name, value := range s.Launch.Env {
		if value != nil {
			masker.Learn(name, *value)
		}
	}
	for name, value := range s.Launch.Ambient {
		masker.LearnInherited(name, value)
	}
	for name, value := range s.Launch.Headers {
		masker.Learn(name, value)
	}
	masker.LearnArgs(append([]string{s.Launch.Command}, s.Launch.Args...))
	masker.LearnURL(s.Launch.URL)
	if s.Config.Target != "" {
		masker.LearnArgs(s.Config.Args)
	}
	if inheritEnv || s.Launch.InheritEnv || s.Launch.Sandbox != nil { // a sandbox may pass some on by name
		for name, value := range launch.InheritedEnvironment() {
			masker.LearnInherited(name, value)
		}
	}
	return masker
}
