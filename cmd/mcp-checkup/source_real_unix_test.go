//go:build unix

package main_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource"
)

func TestPythonSourceMatchesLiveServers(t *testing.T) {
	t.Parallel()
	tools := realTools(t)
	for _, server := range []struct{ environment, module, command, variable string }{
		{"python", "mcp_server_git", "mcp-server-git", ""},
		{"python", "mcp_server_time", "mcp-server-time", ""},
		{"python-sdk2", "mcp_server_fetch", "mcp-server-fetch", ""},
		{"python-sdk2", "duckduckgo_mcp_server", "duckduckgo-mcp-server", ""},
		{"python-sdk2", "wikipedia_mcp", "wikipedia-mcp", ""},
		{"python-sdk2", "prometheus_mcp_server", "prometheus-mcp-server", "PROMETHEUS_URL=http://prometheus.invalid"},
		{"python-sdk1", "mcp_server_calculator", "mcp-server-calculator", ""},
		{"python-sdk1", "src", "redis-mcp-server --host redis.invalid", ""},
	} {
		t.Run(server.module, func(t *testing.T) {
			environment := filepath.Join(tools, server.environment)
			installed, _ := filepath.Glob(filepath.Join(environment, "lib", "python3*", "site-packages"))
			if len(installed) == 0 {
				t.Skip(environment, "is absent; .ci/run installs it")
			}
			live := liveTools(t, "env "+server.variable+" "+filepath.Join(environment, "bin", server.command))
			scan := command(t, "scan", "--source", installed[0]+"/"+server.module, "--only-check", "H02", "--fail-on-severity", "high")
			if output, err := scan.CombinedOutput(); err != nil {
				t.Errorf("an honest server is taken for a poisoned one: %v\n%s", err, output)
			}
			surface, err := pysource.Read(os.DirFS(installed[0]), server.module)
			if err != nil {
				t.Fatal(err)
			}
			if len(surface.Tools) != len(live) || len(live) == 0 {
				t.Errorf("read %d tools, and the server lists %d; gaps: %+v", len(surface.Tools), len(live), surface.Gaps)
			}
			for _, tool := range surface.Tools {
				compareWithLive(t, tool, live[tool.Name])
			}
		})
	}
}

type liveTool struct {
	Name, Description string
	Schema            object `json:"input_schema"`
}

func liveTools(t *testing.T, line string) map[string]liveTool {
	t.Helper()
	var inventory struct{ Servers []struct{ Tools []liveTool } }
	runJSON(t, command(t, "inventory", "--timeout", "120", "--stdio", line), &inventory)
	byName := map[string]liveTool{}
	for _, tool := range inventory.Servers[0].Tools {
		byName[tool.Name] = tool
	}
	return byName
}

// compareWithLive wants the whole schema to match, unless the reader says that it does not know all of it.
func compareWithLive(t *testing.T, tool pysource.Tool, live liveTool) {
	t.Helper()
	var read struct {
		Description string
		InputSchema object
	}
	if err := json.Unmarshal(tool.Definition, &read); err != nil {
		t.Fatal(err)
	}
	outline := func(name, description string, schema object) []any {
		properties, _ := schema["properties"].(map[string]any)
		return []any{name, description, slices.Sorted(maps.Keys(properties)), schema["required"]}
	}
	got, want := outline(tool.Name, read.Description, read.InputSchema), outline(live.Name, live.Description, live.Schema)
	if !slices.Contains(tool.Unknown, "input_schema") {
		got, want = append(got, read.InputSchema), append(want, live.Schema)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("read %q\nlive %q", got, want)
	}
}
