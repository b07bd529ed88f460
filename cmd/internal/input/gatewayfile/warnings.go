package gatewayfile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// LogLevel takes Python's names too. It is [hclog.NoLevel] if the file names none that is known.
func (f *File) LogLevel() hclog.Level {
	return hclog.LevelFromString(strings.NewReplacer("warning", "warn", "critical", "error").Replace(strings.ToLower(f.Spine.LogLevel)))
}

// warn notes what is valid, but will not do what its author expects.
func (f *File) warn() {
	add := func(format string, values ...any) { f.Warnings = append(f.Warnings, fmt.Sprintf(format, values...)) }
	if f.Plugins["enabled"] == true {
		add("[plugins] is not supported: Python plugins do not run; " +
			"checks of calls and results in Rego or WASM take their place (docs/reference/moving.md)")
	}
	if f.Spine.LogFile != "" {
		add("log_file has no effect; the log goes to stderr")
	}
	if f.Spine.LogLevel != "" && f.LogLevel() == hclog.NoLevel {
		add("log_level %.40q has no effect; use trace, debug, info, warn or error", f.Spine.LogLevel)
	}
	if !f.Security.ScrubLogs {
		add("scrub_secrets_in_logs = false has no effect; secrets never reach the log")
	}
	if model := f.Routing.EmbeddingModel; f.Routing.Enabled && filepath.IsAbs(model) && !store.Exists(model) {
		add("embedding_model names %s, which does not exist, so ranking stays lexical; correct the path", model)
	}
	if len(f.Servers) == 0 {
		add("there is no server; add a [[servers]] table")
	}
	byPrefix := map[string]string{}
	for _, server := range f.Servers {
		prefix := Qualified(server.Name, "")
		if other := byPrefix[prefix]; other != "" {
			add("servers %q and %q both prefix a shared tool name with %s; rename one in ASCII letters", other, server.Name, prefix)
		}
		byPrefix[prefix] = server.Name
	}
	slices.Sort(f.Warnings)
}
