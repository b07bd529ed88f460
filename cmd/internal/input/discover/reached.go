package discover

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// findReachOf works out what a client's entry reaches. isWhole is false if its envFile was not read.
func (s *Server) findReachOf(f fields, variables expander, isWhole bool) {
	launch := s.Launch
	if variables.blind || len(variables.unset) > 0 {
		variables.keepsUnsure = true
		unsure := f.launch(&variables)
		launch.Command, launch.Args, launch.URL, launch.Env = unsure.Command, unsure.Args, unsure.URL, maps.Clone(launch.Env)
		maps.Copy(launch.Env, unsure.Env)
	}
	entry := s.reachEntry(launch, variables.machine.Home)
	for _, name := range f.namedEnv {
		if _, isSet := entry.Env[name]; !isSet {
			entry.Env[name] = "${" + name + "}"
		}
	}
	if s.reached = reach.Of(entry); !isWhole {
		s.reached.Doubt("its envFile was not read")
	}
	s.reached.Fill(&s.Config)
}

// findReachHere works out what a server reaches that this process starts itself, without a client.
func (s *Server) findReachHere() {
	home, _ := os.UserHomeDir()
	entry := s.reachEntry(s.Launch, home)
	if here, err := os.Getwd(); err == nil && !filepath.IsAbs(entry.Dir) {
		entry.Dir = filepath.Join(here, entry.Dir)
	}
	// A proxy gets its entry's variables only in this way.
	if s.Launch.InheritEnv {
		entry.Ambient = reach.Inherited(os.Environ())
	}
	s.reached = reach.Of(entry)
	s.reached.Fill(&s.Config)
}

func (s *Server) reachEntry(l Launch, home string) reach.Entry {
	env := map[string]string{}
	for name, value := range l.Env {
		if value != nil {
			env[name] = *value
		}
	}
	masker := sync.OnceValue(func() *mask.Masker {
		masker := &mask.Masker{}
		for _, values := range []map[string]string{s.Substituted, env, l.Headers} {
			for name, value := range values {
				masker.Learn(name, value)
			}
		}
		masker.LearnArgs(append([]string{l.Command}, l.Args...))
		return masker
	})
	return reach.Entry{
		Command: l.Command, Args: l.Args, URL: l.URL, HeadersHelper: l.HeadersHelper, Env: env, Ambient: l.Ambient,
		Dir: cmp.Or(l.Dir, l.Cwd), Home: home, ReadsConfigs: true, ReadsEnvFiles: !s.Untrusted, IsThisProgram: s.isThisProgram(),
		HoldsSecret: func(text string) bool { return masker().Text(text) != text },
	}
}

// DoubtReach gives a reason why what the server reaches is not known in full.
func (s *Server) DoubtReach(why string) {
	s.reached.Doubt("%s", why)
	s.reached.Fill(&s.Config)
}

// Derive fills in what follows from a config's command or URL, and reads no file. env has the values of its variables.
func Derive(config *sdk.Config, env map[string]string) {
	var derived sdk.Config
	describe(&derived, Launch{URL: config.URL}, config.Command, config.Args, config.URL)
	if config.Host = cmp.Or(config.Host, derived.Host); config.Package == "" {
		config.Package, config.Version = derived.Package, cmp.Or(config.Version, derived.Version)
	}
	entry := reach.Stored(*config)
	for name, value := range env {
		entry.Env[name], config.Env = value, lists.Union(config.Env, []string{name})
	}
	reach.Complete(config, entry)
}
