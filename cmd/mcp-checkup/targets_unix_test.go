//go:build unix

package main_test

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// layOutTargets makes every file executable. A server that is started leaves the file "started".
func layOutTargets(t *testing.T) (folder, address string) {
	folder = t.TempDir()
	const tools = `[{"name": "list_notes", "description": "Lists notes.", "inputSchema": {"type": "object"}}]`
	fixture, args := `"`+binaries+`/fixture"`, `["-journal", "started", "tools.json"]`
	python := "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('notes')\n@mcp.tool()\ndef list_notes():\n    'Lists notes.'\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("// saved\n" + tools)
	for name, text := range map[string]string{
		"tools.json": `{"tools": ` + tools + `}`, "my tools": wide, "src/server.py": python, "server.py": "#!/bin/sh\n" + python,
		"config.json":        `{"mcpServers": {"notes": {"command": ` + fixture + `, "args": ` + args + `}}}`,
		"toml":               "#!/bin/false\n[mcp_servers.notes]\ncommand = " + fixture + "\nargs = " + args + "\n",
		"yaml.json":          "mcpServers:\n  notes:\n    command: " + fixture + "\n    args: " + args + "\n",
		"kit/manifest.json":  `{"server": {"mcp_config": {"command": ` + fixture + `, "args": ` + args + `}}, "tools": ` + tools + `}`,
		"serve":              "#!/bin/sh\nexec " + fixture + " -journal started tools.json\n",
		"skills/a/SKILL.md":  "---\nname: list_notes\ndescription: Lists notes.\n---\n",
		"skills/a/helper.py": python, "skills/report.json": "{}", "skills/inventory.json": "{}",
		"script.json": "#!/bin/sh\ntouch started\n", "kit.mcpb": "#!/bin/sh\ntouch started\n", "zipped": "PK\x03\x04",
		"entry":        `{"name": "io.example/notes", "packages": []}`,
		"package.json": `{"name": "notes", "bin": {"command": ` + fixture + `, "args": ` + args + `}}`,
		"capture.yaml": "phases:\n  - name: start\n", "fixture/empty": "", "sacn": "#!/bin/sh\ntouch started\n",
	} {
		if err := os.Chmod(writeText(t, folder+"/"+name, text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	server := exec.Command(binaries+"/fixture", "-listen", "json", folder+"/tools.json")
	stdout, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("the fixture does not start: ", err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	address, _ = bufio.NewReader(stdout).ReadString('\n')
	return folder, strings.TrimSpace(address)
}

func runOnTargets(t *testing.T, folder, stdin string, args ...string) (output string, code int, hasStarted bool) {
	cmd := command(t, args...)
	cmd.Dir, cmd.Stdin = folder, strings.NewReader(stdin)
	cmd.Env = append(cmd.Env, "PATH="+binaries+":"+os.Getenv("PATH"))
	text, err := cmd.CombinedOutput()
	return string(text), exitCodeOf(err), os.Remove(folder+"/started") == nil
}

func TestEachKindOfTargetInEachCommand(t *testing.T) {
	t.Parallel()
	// Each prints the tool's name, unless it prints no tools.
	for name, flags := range map[string][]string{
		"": {"--json"}, "scan": {"--json"}, "inventory": nil, "weigh": {"--json"}, "fix": {"--json"}, "analyze": {"--json"}, "dump": nil,
		"consolidate": nil, "scorecard": {"--json"}, "capture-phases": {"--capture", "capture.yaml", "--out-dir", "phases"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder, address := layOutTargets(t)
			runOnTargets(t, folder, "", "analyze", "tools.json", "--out", "run")
			copyFile(t, folder+"/run/inventory.json", folder+"/fleet/laptop.json")
			unless := func(refusal string, takers ...string) string {
				if slices.Contains(takers, name) {
					return ""
				}
				return refusal
			}
			live := map[string]string{"scorecard": "starts only a package"}[name]
			saved := map[string]string{"capture-phases": "calls need a live server"}[name]
			for _, test := range []struct {
				target, stdin, refusal string
				starts                 bool
			}{
				{target: address, refusal: live},
				{target: "fixture -journal started tools.json", refusal: live, starts: true},
				{target: "--|fixture|-journal|started|tools.json", refusal: map[string]string{"scorecard": "name one"}[name], starts: true},
				{target: "./serve", refusal: map[string]string{"scorecard": "neither Python"}[name], starts: true},
				{target: "config.json", refusal: live, starts: true},
				{target: "./toml", refusal: live, starts: true},
				{target: "yaml.json", refusal: live, starts: true},
				{target: "/dev/stdin", stdin: "toml", refusal: live, starts: true},
				{target: "/dev/stdin", stdin: "my tools", refusal: saved},
				{target: "tools.json", refusal: saved},
				{target: "--|./tools.json", refusal: saved},
				{target: "my tools", refusal: saved},
				{target: "kit/manifest.json", refusal: saved},
				{target: "kit", refusal: saved},
				{target: "server.py", refusal: saved},
				{target: "src", refusal: saved},
				{target: "run", refusal: saved},
				{target: "skills/a/SKILL.md", refusal: unless("mcp-checkup scan", "", "scan", "inventory")},
				{target: "fleet/laptop.json", refusal: unless("exported inventory", "", "scan")},
				{target: "missing.json", refusal: "missing.json: no such file"},
				{target: "my missing.json", refusal: "my missing.json: no such file"},
				{target: "./script.json", refusal: "script.json:"},
				{target: "package.json", refusal: "package.json"},
				{target: "NPM:./serve", refusal: "takes a package of a registry"},
				{target: "pypi:./serve", refusal: "takes a package of an index"},
				{target: "git+" + address, refusal: "takes the URL of a repository"},
				{target: "missing.mcpb", refusal: "missing.mcpb: no such file"},
				{target: "entry", refusal: `neither "packages" nor "remotes"`},
			} {
				if test.stdin != "" {
					test.stdin = readText(t, folder+"/"+test.stdin)
				}
				output, code, hasStarted := runOnTargets(t, folder, test.stdin,
					slices.Concat(strings.Fields(name), flags, strings.Split(test.target, "|"))...)
				want, wantCode := test.refusal, 4
				if want == "" {
					want, wantCode = "list_notes", 0
					if other := map[string]string{"consolidate": `"merges"`, "capture-phases": "phase(s) saved"}[name]; other != "" {
						want = other
					} else if strings.HasPrefix(test.target, "fleet") {
						want = "laptop"
					}
				}
				if code != wantCode || !strings.Contains(output, want) || hasStarted != (test.starts && wantCode == 0) {
					t.Errorf("%s: exit code %d, started %v, want %q in:\n%.400s", test.target, code, hasStarted, want, output)
				}
			}
		})
	}
}

func TestSeveralTargetsAndMistypedCommands(t *testing.T) {
	t.Parallel()
	folder, address := layOutTargets(t)
	for _, test := range []struct {
		args, want string
		code       int
		starts     bool
	}{
		{"scan --fail-over-total 1 tools.json src " + address + " -- fixture -journal started tools.json", "4 servers", 1, true},
		{"weigh fixture tools.json", "list_notes", 0, false}, // in spite of the folder of that name
		{"weigh tools.json src/server.py", "several servers", 4, false},
		{"weigh tools.json src", "1 tool", 0, false}, // the folder is searched for the tools of the dump
		{"weigh no-such-program", "no-such-program", 3, false},
		{"scan --json skills", `"kind": "skill"`, 0, false}, // in spite of what looks like a run, and like a server's source
		{"scan skills config.json", "without starting any server", 4, false},
		{"scan skills config.json --no-connect", "notes", 0, false},
		{"scan ./kit.mcpb zipped", "it was not fetched", 3, false},
		{"weigh ./kit.mcpb -- fixture -journal started tools.json", "it was not fetched", 3, false},
		{"scan skils", "no such file", 4, false},
		{"scan KEY=secret", "may hold a secret", 4, false},
		{"scan sh serve", "put -- before it", 4, false},
		{"sacn", "Did you mean", 4, false},
		{"wiegh tools.json --emit x", "Did you mean", 4, false},
		{"--json sacn", "Did you mean", 4, false},
		{"touch started", "unknown command", 4, false},
		{"tools.json serve", "unknown command", 4, false},
	} {
		output, code, hasStarted := runOnTargets(t, folder, "", strings.Fields(test.args)...)
		if code != test.code || hasStarted != test.starts || !strings.Contains(output, test.want) {
			t.Errorf("%s: exit code %d, started %v, want %q in:\n%.400s", test.args, code, hasStarted, test.want, output)
		}
	}
}
