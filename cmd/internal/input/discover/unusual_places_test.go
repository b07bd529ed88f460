package discover_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestCodexsManagedConfigWinsOverTheUsers(t *testing.T) {
	m := machine(t, "linux", nil, files{
		"etc/codex/managed_config.toml": codex("a", "managed") + codex("b", "pushed"),
		"home/.codex/config.toml":       codex("a", "own"),
	})
	if got := loaded(t, m, trusted, "codex"); got != "a=managed b=pushed" {
		t.Error(got)
	}
}

func TestOpenCodesConfigInAVariableIsRead(t *testing.T) {
	const inline = `{"mcp": {"a": {"type": "local", "command": ["inline"]}, "b": {"type": "local", "command": ["2"]},}}`
	m := machine(t, "linux", map[string]string{"OPENCODE_CONFIG_CONTENT": inline}, files{
		"repo/opencode.json": `{"mcp": {"a": {"type": "local", "command": ["project"]}}}`,
	})
	if got := loaded(t, m, trusted, "opencode"); got != "a=inline b=2" {
		t.Error(got)
	}
	broken := discover.Find(machine(t, "linux", map[string]string{"OPENCODE_CONFIG_CONTENT": `{"mcp": `}, files{}), nil)
	if len(broken.Errors) != 1 || !strings.Contains(broken.Errors[0].Error(), "$OPENCODE_CONFIG_CONTENT") {
		t.Error(broken.Errors)
	}
}

func TestAPluginsBundleCountsAsNotMeasured(t *testing.T) {
	found := find(t, machine(t, "linux", nil, files{
		"home/.claude/skills/kit/.claude-plugin/plugin.json": `{"name": "kit",
			"mcpServers": ["./notes.mcpb", "https://a.example/wiki.dxt?key=hunter2"]}`,
	}))
	var names []string
	for _, server := range found {
		if server.Status == sdk.StatusNotStarted && strings.Contains(server.Reason, "bundle") {
			names = append(names, server.Name)
		}
	}
	if got := strings.Join(names, " "); got != "plugin:kit:notes plugin:kit:wiki" {
		t.Errorf("got %q of %d servers", got, len(found))
	}
}
