package main_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var inOfflineRun = os.Getenv("MCP_CHECKUP_TEST_OFFLINE") != ""

// isOffline runs the test again where there is only a loopback, and is true in that run.
func isOffline(t *testing.T) bool {
	t.Helper()
	if inOfflineRun {
		return true
	}
	if exec.Command("unshare", "-rn", "ip", "link", "set", "lo", "up").Run() != nil {
		t.Skip("a real client runs only without a network, and unshare is not permitted")
	}
	again := exec.Command("unshare", "-rn", "sh", "-c", `ip link set lo up && exec "$@"`, "sh", os.Args[0], "-test.v", "-test.parallel=2",
		"-test.run", "^"+t.Name()+"$")
	again.Env = append(os.Environ(), "MCP_CHECKUP_TEST_OFFLINE=1", "MCP_CHECKUP_TEST_BINARIES="+binaries)
	output, err := again.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
	return false
}

func TestClaudeCodeEditsAFileThatHoldsAKey(t *testing.T) {
	t.Parallel()
	claude := filepath.Join(realTools(t), "claude/node_modules/@anthropic-ai/claude-code-linux-x64/claude")
	if runtime.GOARCH != "amd64" {
		t.Skip("only that build of the client is installed")
	}
	if !isOffline(t) {
		return
	}
	cmd := command(t, "gateway", "init", "--config", "servers.json")
	key := "ghp_" + "a1B2c3D4e5F6g7H8i9" + "J0k1L2m3N4o5P6q7R8"
	file := writeText(t, filepath.Join(cmd.Dir, "app.ini"), "port = 8080\ngithub = "+key+"\n")
	// The server is given no folder, so it works only if the client's roots reach it.
	writeJSON(t, filepath.Join(cmd.Dir, "servers.json"), object{"mcpServers": object{"files": object{"command": "mcp-server-filesystem"}}})
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s", output)
	}
	gateway := object{"command": cmd.Path, "args": []string{"serve", "--gateway", filepath.Join(cmd.Dir, "spine.toml")}}
	writeJSON(t, filepath.Join(cmd.Dir, "client.json"), object{"mcpServers": object{"gateway": gateway}})

	call := func(tool string, input object) toolUse {
		input["path"] = file
		return toolUse{"mcp__gateway__" + tool, input}
	}
	model := &scriptedModel{steps: []toolUse{
		call("read_text_file", object{}),
		call("write_file", object{"content": "port = 9090\ngithub = [REDACTED]\n"}),
		call("edit_file", object{"edits": []object{{"oldText": "port = 8080", "newText": "port = 9090"}}}),
	}}
	api := httptest.NewServer(model)
	defer api.Close()
	client := exec.Command(claude, "-p", "change the port", "--mcp-config", "client.json", "--allowedTools", "mcp__gateway")
	client.Dir, client.Env = cmd.Dir, append(slices.Clone(cmd.Env), "ANTHROPIC_API_KEY=test", "ANTHROPIC_BASE_URL="+api.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "ENABLE_TOOL_SEARCH=false")
	if output, err := client.CombinedOutput(); err != nil || len(model.results) != len(model.steps) {
		t.Fatalf("%v, after %q\n%s", err, model.results, output)
	}
	for i, want := range []string{`(?s)port = 8080.*\[REDACTED\].*stands for a secret`, "edit only the lines", `\+port = 9090`} {
		if !regexp.MustCompile(want).MatchString(model.results[i]) {
			t.Errorf("result %d lacks %s: %s", i+1, want, model.results[i])
		}
	}
	if strings.Contains(strings.Join(model.requests, ""), key) {
		t.Error("the model was shown the key")
	}
	if got := readText(t, file); got != "port = 9090\ngithub = "+key+"\n" {
		t.Errorf("the file is now %q", got)
	}
}
