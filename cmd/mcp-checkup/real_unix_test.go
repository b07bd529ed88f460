//go:build unix

package main_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func startEverything(t *testing.T, transport, path string) string {
	t.Helper()
	return startOnFreePort(t, path, func(int) []string { return []string{"mcp-server-everything", transport} })
}

func TestZeroFlagScanWeighsRealServers(t *testing.T) {
	t.Parallel()
	tools := realTools(t)
	cmd := command(t)
	home := t.TempDir()
	cmd.Env = append(cmd.Env, homeVariables(home)...)
	// npx finds the installed version in the folder where the user's servers start.
	if err := os.Symlink(filepath.Join(tools, "node_modules"), filepath.Join(home, "node_modules")); err != nil {
		t.Fatal(err)
	}
	for file, config := range map[string]object{
		".config/Claude/claude_desktop_config.json": {"mcpServers": object{
			"everything-stdio": object{"command": "npx", "args": []string{"--offline", "mcp-server-everything"}},
		}},
		".claude.json": {"mcpServers": object{
			"everything-http": object{"type": "http", "url": startEverything(t, "streamableHttp", "/mcp")},
		}},
		".codeium/windsurf/mcp_config.json": {"mcpServers": object{
			"everything-sse": object{"serverUrl": startEverything(t, "sse", "/sse")},
		}},
		".cursor/mcp.json": {"mcpServers": object{
			"filesystem": object{"command": "mcp-server-filesystem", "args": []string{"${userHome}"}},
		}},
		".config/Code/User/mcp.json": {"servers": object{
			"time": object{"type": "stdio", "command": "mcp-server-time", "args": []string{"--local-timezone", "UTC"}},
		}},
	} {
		writeJSON(t, filepath.Join(home, file), config)
	}
	cmd.Args = append(cmd.Args, "--json")
	var report struct {
		Servers []struct {
			Name, Error string
			Totals      sdk.Tokens
		}
	}
	runJSON(t, cmd, &report)
	// What the Python mcp-checkup 1.0.0 gives for the pinned versions.
	want := map[string]int{"everything-stdio": 1084, "everything-http": 1084, "everything-sse": 1084, "filesystem": 1664, "time": 226}
	for _, server := range report.Servers {
		if server.Totals.Anthropic != want[server.Name] {
			t.Errorf("%s weighs %d, want %d: %s", server.Name, server.Totals.Anthropic, want[server.Name], server.Error)
		}
	}
	if len(report.Servers) != len(want) {
		t.Errorf("found %+v", report.Servers)
	}
}

// The suite's other client scenarios need a tool call or a login.
func TestOfficialConformanceScenarios(t *testing.T) {
	t.Parallel()
	realTools(t)
	for _, scenario := range [][2]string{
		{"initialize", "2025-06-18"},
		{"initialize", "2025-11-25"},
		{"request-metadata", "2026-07-28"},
		{"http-standard-headers", "2026-07-28"},
		{"json-schema-ref-no-deref", "2026-07-28"},
	} {
		t.Run(scenario[0]+"@"+scenario[1], func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			client := command(t)
			suite := exec.CommandContext(ctx, "conformance", "client", "--command", client.Path+" weigh",
				"--scenario", scenario[0], "--spec-version", scenario[1])
			suite.Dir, suite.Env = client.Dir, client.Env
			if output, err := suite.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func TestStockOPAGivesTheSameFindings(t *testing.T) {
	t.Parallel()
	opa := filepath.Join(realTools(t), "bin", "opa")
	folder, demo := t.TempDir(), filepath.Join(repository, "testdata/demo")
	mustRun(t, folder, "policy", "keygen", "k")
	mustRun(t, folder, "policy", "build", "--built-in", "-o", "built-in.tar.gz", "--signing-key", "k.key")
	mustRun(t, folder, "policy", "build", filepath.Join(repository, "plugins/org-policy"), "-o", "org.tar.gz", "--signing-key", "k.key")
	if err := os.Mkdir(filepath.Join(folder, "old"), 0o700); err != nil {
		t.Fatal(err)
	}
	writeText(t, filepath.Join(folder, "old/main.rego"),
		"package main\nimport data.mcp.lib\ndeny[msg] { msg := lib.summarize([input.labels.team], 1) }")
	writeText(t, filepath.Join(folder, "old/policy.wasm"), readText(t, guest(t)))
	mustRun(t, folder, "policy", "build", "old", "-o", "old.tar.gz", "--signing-key", "k.key")

	writeJSON(t, filepath.Join(folder, "heavy.json"),
		slices.Repeat([]object{{"name": "drop_all", "description": strings.Repeat("word ", 2100), "inputSchema": object{}}}, 61))
	writeText(t, filepath.Join(folder, "inventory.json"),
		mustRun(t, folder, "inventory", "--label", "team=support", "--stdio", "fixture "+demo+"/files.json",
			"--tools-json", demo+"/weather.json", "--tools-json", demo+"/tracker.json", "--tools-json", "heavy.json"))

	var ours struct{ Findings []sdk.Finding }
	scan := command(t, "scan", "--json", "--inventory", "inventory.json", "--policy", "org.tar.gz", "--policy", "old.tar.gz",
		"--verification-key", "k.pub", "--disable-check", "GUEST1")
	scan.Dir = folder
	runJSON(t, scan, &ours)

	var theirs []sdk.Finding
	eval := exec.Command(opa, "eval", "--format", "raw", "-b", "built-in.tar.gz", "-b", "org.tar.gz", "-b", "old.tar.gz", "-i",
		"inventory.json",
		`{f | some f in data.mcp.checks[_].findings} | {f | some f in data.org[_].findings} | {{"summary": m} | some m in data.main.deny}`)
	eval.Dir = folder
	runJSON(t, eval, &theirs)

	sortedLines := func(findings []sdk.Finding) (lines []string) {
		for _, f := range findings {
			lines = append(lines, fmt.Sprintln(f.Server, f.Tool, f.Summary, f.Pointer, f.Evidence))
		}
		return slices.Sorted(slices.Values(lines))
	}
	if got, want := sortedLines(theirs), sortedLines(ours.Findings); !slices.Equal(got, want) || len(got) < 10 {
		t.Errorf("opa:  %q\nours: %q", got, want)
	}
	// A server activates the bundles together only if their signatures verify and their roots do not overlap.
	activate := exec.Command(opa, "run", "--verification-key", "k.pub", "-b", "built-in.tar.gz", "org.tar.gz", "old.tar.gz")
	activate.Dir, activate.Env, activate.Stdin = folder, scan.Env, strings.NewReader("data.params.ORG03.default_budget\n")
	activate.Args = append(activate.Args, "--skip-version-check")
	if output, err := activate.CombinedOutput(); err != nil || !strings.Contains(string(output), "20000") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestOfficialClientsWorkThroughTheProxy(t *testing.T) {
	t.Parallel()
	tools := realTools(t)
	// Node finds packages from the folder of the script.
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(repository, "testdata", "clients"))); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(tools, "node_modules"), filepath.Join(folder, "node_modules")); err != nil {
		t.Fatal(err)
	}
	for mode, protocol := range map[string]string{"legacy": "2025-11-25", "auto": "2026-07-28"} {
		address := startConformanceServer(t, mode != "legacy")
		for _, client := range [][2]string{{"node", "client.mjs"}, {"python", "client.py"}} {
			for name, flags := range map[string][]string{"command": {"everything-server"}, "URL": {address, "--block-severity", "high"}} {
				t.Run(client[0]+"/"+mode+"/"+name, func(t *testing.T) {
					proxy := command(t, append([]string{"serve", "--deny-tools", "test_simple_text", "--wrap"}, flags...)...)
					cmd := exec.CommandContext(t.Context(), client[0], append([]string{client[1], mode}, proxy.Args...)...)
					cmd.Dir, cmd.Env = folder, proxy.Env
					var seen struct {
						Protocol, Image, Answer, Refusal string
						Tools                            []string
						Prompts                          int
					}
					runJSON(t, cmd, &seen)
					if seen.Protocol != protocol || seen.Image != "image/png" || !strings.Contains(seen.Answer, "tester") ||
						seen.Prompts == 0 ||
						!strings.Contains(seen.Refusal, "Unknown tool") || len(seen.Tools) < 20 ||
						slices.Contains(seen.Tools, "test_simple_text") {
						t.Errorf("got %+v", seen)
					}
				})
			}
		}
	}
}
