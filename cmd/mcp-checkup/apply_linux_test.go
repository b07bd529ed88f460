package main_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
)

func TestApplyShrinksTheRequestsOfRealClientsByWhatItSaid(t *testing.T) {
	t.Parallel()
	tools := realTools(t)
	if !isOffline(t) {
		return
	}
	home, project := t.TempDir(), t.TempDir()
	configs := layTenRealServers(t, tools, home, project)
	now := agentStep{server: "time", tool: "get_current_time", input: object{"timezone": "UTC"}}
	graph := agentStep{server: "memory", tool: "read_graph"}
	folders := agentStep{server: "files", tool: "list_allowed_directories"}
	used := map[string][]agentStep{
		"claude-code": {now, folders, {server: "github", tool: "search_code", input: object{"q": "a"}, isRefused: true}},
		"codex":       {graph, {server: "git", tool: "git_status", input: object{"repo_path": project}}},
		"gemini-cli":  {folders, {server: "everything", tool: "echo", input: object{"message": "hi"}}},
	}
	sent := func(client string, steps []agentStep) (request string) {
		var text strings.Builder
		requests := agentRun{client: client, home: home, dir: project, steps: steps}.run(t).requests
		for _, key := range []string{"tools", "system", "systemInstruction", "instructions", "messages", "input", "contents"} {
			writeForModel(&text, key, gjson.Get(requests[0], key))
		}
		return unrelated.ReplaceAllString(text.String(), "")
	}
	before := map[string]string{}
	for client, steps := range used {
		before[client] = sent(client, steps)
	}
	originals := map[string]string{}
	for _, path := range configs {
		content, _ := os.ReadFile(path)
		originals[path] = string(content)
	}

	applied := runAt(t, home, project, "fix", "--apply", "--yes", "--json")
	for client, steps := range used {
		ours, after := applied.Get(`clients.#(client=="`+client+`")`), sent(client, nil)
		said, saved := ours.Get("predicted_saving").Float(), float64(tokens.Count(before[client])-tokens.Count(after))
		t.Logf("%s: %s to %s tokens; said %.0f, saved %.0f (%+.1f%%)", client, ours.Get("before"), ours.Get("after"), said, saved,
			100*(said-saved)/saved)
		if math.Abs(said-saved) > saved/10 || 2*ours.Get("after").Int() > ours.Get("before").Int() {
			t.Errorf("%s saved %.0f tokens, and we said %s", client, saved, ours.Get("@ugly"))
		}
		if said != ours.Get("before").Float()-ours.Get("after").Float() {
			t.Errorf("the second scan differs from the prediction: %s", ours.Get("@ugly"))
		}
		for _, step := range slices.Concat(steps, []agentStep{now, graph, folders}) {
			if !strings.Contains(after, step.tool) {
				t.Errorf("%s no longer offers %s", client, step.tool)
			}
		}
	}
	if again := runAt(t, home, project, "scan", "--json").Get("actions.#(automatic==true)#.id|@ugly").Raw; again != "[]" {
		t.Errorf("these actions are left: %s", again)
	}
	runAt(t, home, project, "fix", "--undo")
	for path, original := range originals {
		if content, _ := os.ReadFile(path); string(content) != original {
			t.Errorf("%s is not as it was:\n%s", path, content)
		}
	}
}

// layTenRealServers has all three clients send every tool, and returns the files that only the user edits.
func layTenRealServers(t *testing.T, tools, home, project string) (configs []string) {
	t.Helper()
	lines := map[string][]string{
		"everything": {"mcp-server-everything"}, "files": {"mcp-server-filesystem", project}, "memory": {"mcp-server-memory"},
		"github": {"mcp-server-github"}, "thinking": {"mcp-server-sequential-thinking"}, "notion": {"notion-mcp-server"},
		"browser": {"playwright-mcp"}, "time": {"mcp-server-time"}, "git": {"mcp-server-git"},
		"fetch": {filepath.Join(tools, "python-sdk2/bin/mcp-server-fetch")},
	}
	servers, forCodex := object{}, "# My own.\nmodel = 'mock'\n"
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		program, err := exec.LookPath(lines[name][0])
		if err != nil {
			t.Fatal(err)
		}
		servers[name] = object{"command": program, "args": lines[name][1:]}
		forCodex += fmt.Sprintf("\n[mcp_servers.%s]\ncommand = %q\nargs = %s\nstartup_timeout_sec = 120\nrequired = true\n",
			name, program, jsonText(lines[name][1:]))
	}
	writeText(t, filepath.Join(home, ".claude.json"), jsonText(object{"mcpServers": servers}))
	eager := object{"ENABLE_TOOL_SEARCH": "false", "MCP_TIMEOUT": "120000", "MCP_CONNECTION_NONBLOCKING": "false"}
	return []string{
		writeText(t, filepath.Join(home, ".claude/settings.json"), jsonText(object{"env": eager})),
		writeText(t, filepath.Join(home, ".codex/config.toml"), forCodex),
		writeText(t, filepath.Join(home, ".gemini/settings.json"), geminiSettings(servers)),
	}
}
