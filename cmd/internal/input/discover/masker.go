package discover

import (
	"os"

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
	if inheritEnv || s.Launch.InheritEnv {
		for name, value := range launch.InheritedEnvironment() {
			masker.LearnInherited(name, value)
		}
	}
	if s.Launch.Sandbox != nil {
		for _, name := range s.Launch.Sandbox.Variables {
			masker.LearnInherited(name, os.Getenv(name))
		}
	}
	return masker
}
