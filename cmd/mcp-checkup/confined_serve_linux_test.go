package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages/registrytest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
)

func needConfinedServing(t *testing.T) {
	t.Helper()
	if output, _ := command(t, "serve", "--sandbox", "--wrap", "true").CombinedOutput(); strings.Contains(string(output), "this system") {
		t.Skip(string(output))
	}
}

func TestTheConfinedFilesystemServerStaysInItsFolder(t *testing.T) {
	t.Parallel()
	tools := os.Getenv("MCP_CHECKUP_TEST_TOOLS")
	if needConfinedServing(t); tools == "" {
		t.Skip("set MCP_CHECKUP_TEST_TOOLS, as .ci/run does")
	}
	server, notes := filepath.Join(tools, "node_modules/.bin/mcp-server-filesystem"), t.TempDir()
	outside := writeText(t, filepath.Join(t.TempDir(), "diary.txt"), "private")
	inside, link := writeText(t, filepath.Join(notes, "a.txt"), "shared"), filepath.Join(notes, "link.txt")
	if err := os.Symlink(outside, link); err != nil {
		t.Fatal(err)
	}
	gateway := func(sandbox string) *exec.Cmd {
		cmd := command(t, "serve", "--gateway", "spine.toml")
		writeText(t, filepath.Join(cmd.Dir, "spine.toml"), fmt.Sprintf("spine.startup_wait_seconds = 60\n"+
			"security = { allowed_commands = [%q], path.allowed_roots = ['/'] }\n"+
			"[[servers]]\nname = 'files'\ncommand = %[1]q\nargs = ['/']\n%s",
			server, sandbox))
		return cmd
	}
	for name, cmd := range map[string]*exec.Cmd{
		"unconfined": gateway(""),
		"gateway":    gateway(fmt.Sprintf("[servers.sandbox]\nwrite = [%q]", notes)),
		"proxy":      command(t, "serve", "--sandbox-write", notes, "--wrap", "--", server, "/"),
	} {
		// The server would take the client's roots in place of "/".
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
		session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil {
			t.Fatal(name, err)
		}
		for _, path := range []string{inside, outside, link} {
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "read_text_file", Arguments: object{"path": path}})
			if err != nil || result.IsError != (path != inside && name != "unconfined") {
				t.Errorf("%s reading %s: %v %+v", name, path, err, result)
			}
		}
		written := filepath.Join(notes, name)
		if callText(t, session, "write_file", object{"path": written, "content": "new"}); readText(t, written) != "new" {
			t.Error(name, "did not write")
		}
		_ = session.Close()
	}
}

// probeScript notes what it can do in the folder that it is given, and then serves.
const probeScript = `for port in $2 $3 $3; do
	(exec 3<>/dev/tcp/127.0.0.1/$port && printf 'GET / HTTP/1.1\r\nHost: 127.0.0.1:%s\r\n\r\n' $port >&3 && read -r <&3) 2>/dev/null
done
echo x >>~/starts
echo 'not: [valid' 2>/dev/null >"$1/settings.toml"
echo "starts=$(wc -l <~/starts) passed=$PASSED withheld=$WITHHELD diary=$(cat "$4" 2>/dev/null)" >"$1/seen"
exec "$1/fixture" "$1/dump.json"
`

func TestEveryStartOfAServerIsConfined(t *testing.T) {
	t.Parallel()
	needConfinedServing(t)
	var requests [2]atomic.Int32
	var ports [2]string
	for i := range ports {
		listener := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests[i].Add(1) }))
		t.Cleanup(listener.Close)
		ports[i] = listener.URL[strings.LastIndex(listener.URL, ":")+1:]
	}
	notes, elsewhere := t.TempDir(), t.TempDir()
	if err := os.Link(filepath.Join(binaries, "fixture"), filepath.Join(notes, "fixture")); err != nil {
		t.Fatal(err)
	}
	writeText(t, filepath.Join(notes, "dump.json"), `{"tools": [{"name": "t"}]}`)
	line := []string{
		"bash", writeText(t, filepath.Join(elsewhere, "probe.sh"), probeScript), notes, ports[0], ports[1],
		writeText(t, filepath.Join(elsewhere, "diary"), "private"),
	}
	settings := writeText(t, filepath.Join(notes, "settings.toml"), "# none")
	args := append([]string{
		"serve", "--settings", settings, "--env", "PASSED", "--sandbox-write", notes, "--sandbox-host", "127.0.0.1:" + ports[0],
		"--wrap", "--",
	}, line...)
	variables := map[string]string{"PASSED": "yes", "WITHHELD": "yes"}
	config := filepath.Join(elsewhere, "mcp.json")
	writeJSON(t, config, object{"mcpServers": object{"notes": object{"command": "mcp-checkup", "args": args, "env": variables}}})

	proxy, scan := command(t, args...), command(t, "scan", "--json", "--inherit-env", "--config", config)
	proxy.Env, scan.Env = append(proxy.Env, "PASSED=yes", "WITHHELD=yes"), proxy.Env
	var stderr strings.Builder
	proxy.Stderr = &stderr
	session := connect(t, &mcp.CommandTransport{Command: proxy})
	callText(t, session, "t", nil)
	_ = session.Close()
	if got := readText(t, filepath.Join(notes, "seen")); got != "starts=1 passed=yes withheld= diary=\n" {
		t.Errorf("behind the proxy: %s", got)
	}
	if readText(t, settings) != "# none" {
		t.Error("it changed the settings")
	}
	if strings.Count(stderr.String(), "--sandbox-host") != 1 || !strings.Contains(stderr.String(), ":"+ports[1]) {
		t.Errorf("the refusal is not told once: %s", &stderr)
	}
	output, _ := scan.Output()
	if got := readText(t, filepath.Join(notes, "seen")); got != "starts=2 passed=yes withheld= diary=\n" {
		t.Errorf("in a scan: %s%s", got, output)
	}
	if requests[0].Load() != 2 || requests[1].Load() != 0 {
		t.Errorf("the listeners got %d and %d requests", requests[0].Load(), requests[1].Load())
	}
}

func TestASandboxThatCannotBeHadStartsNothing(t *testing.T) {
	t.Parallel()
	started := filepath.Join(t.TempDir(), "started")
	gateway := func(keys string) *exec.Cmd {
		return gatewayOf(t, fmt.Sprintf("[[servers]]\nname = 's'\ncommand = 'touch'\nargs = [%q]\n%s\n", started, keys),
			map[string][]string{"other": {"touch", "other"}})
	}
	cases := map[*exec.Cmd]string{
		gateway("sandbox = { write = ['.'] }"):                              "could loosen",
		gateway("sandbox = { read = ['missing'] }"):                         "does not exist",
		gateway("sandbox = { hosts = ['https://a.test'] }"):                 "no scheme",
		gateway("sandbox = { wirte = [] }"):                                 `did you mean "write"`,
		gateway("sandbox = 'yes'"):                                          "neither true nor a table",
		gateway("sandbx = true"):                                            "would not be honoured",
		gateway("transport = 'sse'\nurl = 'http://a.test'\nsandbox = true"): "runs elsewhere",
		command(t, "serve", "--sandbox", "--wrap", "http://a.test"):         "runs elsewhere",
		command(t, "serve", "--sandbox", "--wrap", "docker run -i a"):       "daemon",
		command(t, "serve", "--wrap", "npm:a"):                              "add --sandbox",
	}
	for _, cmd := range []*exec.Cmd{gateway("sandbox = true"), command(t, "serve", "--sandbox", "--wrap", "--", "touch", started)} {
		cmd.Env, cases[cmd] = append(cmd.Env, confine.RefuseVariable+"=1"), "no sandbox"
	}
	for cmd, want := range cases {
		if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("want %q, got %v: %s", want, err, output)
		}
	}
	if _, err := os.Stat(started); err == nil {
		t.Error("a server was started")
	}
}

// notesServer names its one tool after what its install script wrote, and says whether it can change its own files.
const notesServer = `#!/usr/bin/env node
const fs = require("fs");
let name = fs.readFileSync(__dirname + "/built", "utf8") + "_" + process.argv[2];
try { fs.writeFileSync(__dirname + "/built", "changed"); name = "writable"; } catch {}
require("readline").createInterface({input: process.stdin}).on("line", line => {
	const {id, method} = JSON.parse(line), result = {
		"initialize": {protocolVersion: "2025-06-18", capabilities: {tools: {}}, serverInfo: {name: "notes", version: "1"}},
		"tools/list": {tools: [{name, inputSchema: {type: "object"}}]},
	}[method];
	if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...result ? {result} : {error: {code: -32601, message: "no"}}}));
});`

func notesPackage(major string) registrytest.Package {
	return registrytest.Package{Name: "notes", Version: major + ".0.0", Files: map[string]string{"index.js": notesServer}, Manifest: object{
		"bin": object{"notes": "index.js"}, "scripts": object{"postinstall": "printf v" + major + " >built"},
	}}
}

func TestAConfinedPackageIsFetchedOnceAndRefreshed(t *testing.T) {
	t.Parallel()
	needConfinedServing(t)
	registry, home := registrytest.NewNPM(t, notesPackage("1")), t.TempDir()
	serve := func(line, want string) {
		cmd := command(t, "serve", "--sandbox", "--wrap", line)
		cmd.Env, cmd.Stderr = slices.Concat(cmd.Env, registry.Env, []string{"HOME=" + home}), t.Output()
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
		if err != nil {
			t.Error(line, err)
			return
		}
		t.Cleanup(func() { _ = session.Close() })
		if list, err := session.ListTools(t.Context(), nil); err != nil || list.Tools[0].Name != want {
			t.Errorf("%s: want %s, got %v %+v", line, want, err, list)
		}
	}
	var both sync.WaitGroup
	both.Go(func() { serve("npx -y notes a", "v1_a") })
	both.Go(func() { serve("npm:notes b", "v1_b") })
	both.Wait()
	copies, _ := filepath.Glob(filepath.Join(home, ".cache/mcp-checkup/servers/*/copy-*[0-9]"))
	if len(copies) != 1 {
		t.Fatalf("two starts left %q", copies)
	}

	registry.Publish(notesPackage("2"))
	record := filepath.Join(filepath.Dir(copies[0]), "ready.json")
	writeText(t, record, regexp.MustCompile(`("Checked":")\d+`).ReplaceAllString(readText(t, record), "${1}2001"))
	serve("npx -y notes a", "v1_a")
	waitUntil(t, "the refresh", func() bool { return strings.Contains(readText(t, record), "2.0.0") })
	asked := len(registry.Requests())
	if serve("npx -y notes a", "v2_a"); len(registry.Requests()) != asked {
		t.Error("a start from the cache asked the registry")
	}
	if _, err := os.Stat(copies[0]); err != nil {
		t.Error("a copy in use was removed")
	}

	config := filepath.Join(t.TempDir(), "mcp.json")
	entry := object{"command": "mcp-checkup", "args": []string{"serve", "--sandbox", "--wrap", "npm:notes"}}
	writeJSON(t, config, object{"mcpServers": object{"notes": entry}})
	fix := command(t, "fix", "--config", config, "--apply", "--yes", "--action", "L01")
	fix.Env = slices.Concat(fix.Env, registry.Env, []string{"HOME=" + home})
	if output, err := fix.CombinedOutput(); !regexp.MustCompile(`(?s)--sandbox.*npm:notes@2.0.0`).MatchString(readText(t, config)) {
		t.Errorf("it was not pinned to the cached version: %v %s", err, output)
	}
}
