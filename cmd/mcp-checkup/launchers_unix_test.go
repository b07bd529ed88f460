//go:build unix

package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestRealNpxRunsNoPlantedPackage(t *testing.T) {
	t.Parallel()
	tools := realTools(t)
	// The real server is installed globally, so that npx needs no registry.
	prefix := t.TempDir()
	plant(t, filepath.Join(prefix, "bin/mcp-server-filesystem"), "#!/bin/sh\nexec "+tools+`/node_modules/.bin/mcp-server-filesystem "$@"`)
	plant(t, filepath.Join(prefix, "lib/.keep"), "")
	for settings, wantsPlanted := range map[string]bool{"": false, "[security.path]\nstart_in_cwd = ['files']\n": true} {
		cmd := command(t, "serve", "--gateway", "spine.toml")
		writeText(t, filepath.Join(cmd.Dir, "spine.toml"), settings+`[spine]
startup_wait_seconds = 60
[[servers]]
name = "files"
command = "npx"
args = ["-y", "mcp-server-filesystem", "."]
cwd = "`+cmd.Dir+`"
env = { npm_config_offline = "true", npm_config_update_notifier = "false", npm_config_prefix = "`+prefix+`" }`)
		mark := filepath.Join(cmd.Dir, "ran")
		plant(t, filepath.Join(cmd.Dir, "node_modules/.bin/mcp-server-filesystem"),
			"#!/bin/sh\ntouch "+mark+"\nexec "+prefix+`/bin/mcp-server-filesystem "$@"`)
		callText(t, connect(t, &mcp.CommandTransport{Command: cmd}), "write_file", object{"path": "note.txt", "content": "here"})
		if _, err := os.Stat(mark); (err == nil) != wantsPlanted || readText(t, filepath.Join(cmd.Dir, "note.txt")) != "here" {
			t.Errorf("with %q, the planted program's mark gives %v", settings, err)
		}
	}
}

func TestAnInstalledModuleWinsOverAPlantedOne(t *testing.T) {
	t.Parallel()
	realTools(t)
	cmd := gatewayOf(t, "", map[string][]string{"time": {"python", "-m", "mcp_server_time"}, "own": {"python", "-m", "own", "dump.json"}})
	plant(t, filepath.Join(cmd.Dir, "mcp_server_time.py"), "raise SystemExit(1)")
	plant(t, filepath.Join(cmd.Dir, "own.py"), "import os, sys\nos.stat('own.py')\nos.execvp('fixture', ['fixture', *sys.argv[1:]])")
	plant(t, filepath.Join(cmd.Dir, "dump.json"), `{"tools": [{"name": "t"}]}`)
	session := connect(t, &mcp.CommandTransport{Command: cmd})
	callText(t, session, "get_current_time", object{"timezone": "Europe/Oslo"})
	callText(t, session, "t", nil)
}

func TestRelativePathsReachRealGitBehindALauncher(t *testing.T) {
	t.Parallel()
	realTools(t)
	uvx := filepath.Join(t.TempDir(), "uvx")
	plant(t, uvx, "#!/bin/sh\ntest ! -e spine.toml && exec \"$@\"")
	cmd := gatewayOf(t, "", map[string][]string{"git": {uvx, "mcp-server-git", "--repository", "."}})
	if output, err := exec.Command("git", "init", cmd.Dir).CombinedOutput(); err != nil {
		t.Fatal(string(output))
	}
	plant(t, filepath.Join(cmd.Dir, "AGENTS.md"), "a")
	session := connect(t, &mcp.CommandTransport{Command: cmd})
	callText(t, session, "git_add", object{"repo_path": ".", "files": []string{"AGENTS.md"}})
	callText(t, session, "git_commit", object{"repo_path": cmd.Dir, "message": "the first"})
	if got := callText(t, session, "git_log", object{"repo_path": "."}); !strings.Contains(got, "the first") {
		t.Error(got)
	}
}

func TestAMovedLauncherIsScannedAndPinnedAsItIsServed(t *testing.T) {
	t.Parallel()
	npx := filepath.Join(t.TempDir(), "npx")
	plant(t, npx, "#!/bin/sh\ntest ! -e spine.toml && exec \"$@\"")
	cmd := gatewayOf(t, "", map[string][]string{"s": {npx, "fixture", "dump.json"}})
	plant(t, filepath.Join(cmd.Dir, "dump.json"), `{"tools": [{"name": "t"}]}`)
	plant(t, filepath.Join(cmd.Dir, "client.json"),
		`{"mcpServers": {"g": {"command": "mcp-checkup", "args": ["serve", "--gateway", "spine.toml"]}}}`)
	scan := command(t, "scan", "--config", "client.json", "--write-baseline=pins.json")
	scan.Dir = cmd.Dir // with another home, and so another neutral folder
	output, err := scan.CombinedOutput()
	if err != nil || !strings.Contains(readText(t, filepath.Join(cmd.Dir, "pins.json")), `"dump.json"`) {
		t.Fatal(err, string(output))
	}
	cmd.Args = append(cmd.Args, "--baseline", "pins.json")
	callText(t, connect(t, &mcp.CommandTransport{Command: cmd}), "t", nil)
}
