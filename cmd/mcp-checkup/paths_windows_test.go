package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/windows"
)

// windowsUser has a profile, a project and a copy of the fixture, all under awkward names.
type windowsUser struct {
	t                            *testing.T
	home, project, tools, server string
}

// forEachKindOfPath runs a test on a drive, and on a network share.
func forEachKindOfPath(t *testing.T, test func(*testing.T, windowsUser)) {
	for _, kind := range []string{"drive", "UNC"} {
		t.Run(kind, func(t *testing.T) {
			// t.TempDir would fail the test under Wine 8.0, where os.RemoveAll does not work.
			local, err := os.MkdirTemp("", "mcp-checkup")
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(local)
			root, projects := local, local
			if kind == "UNC" {
				root = `\\localhost\` + root[:1] + "$" + root[2:]
				if _, err := os.Stat(root); err != nil {
					t.Skip("the drive's administrative share is not readable: ", err)
				}
				// Wine cannot start a program in a folder on a share.
				if !isWine() {
					projects = root
				}
			}
			user := windowsUser{
				t: t, home: root + `\Zoë O'Neil (work)`, project: projects + `\R&D [new] (copy)`,
				tools: root + `\Program Files (x86)\My Tools`,
			}
			user.server = user.tools + `\my server.exe`
			copyFile(t, binaries+`\fixture.exe`, user.server)
			copyFile(t, repository+`\testdata\demo\files.json`, user.tools+`\files.json`)
			writeText(t, user.project+`\.git\HEAD`, "")
			writeText(t, user.home+`\AppData\Local\empty`, "")
			test(t, user)
		})
	}
}

func (u windowsUser) entry(command string, args ...string) object {
	return object{"command": command, "args": append([]string{"-journal", u.journalPath(), u.tools + `\files.json`}, args...)}
}

func (u windowsUser) journalPath() string { return u.tools + `\journal` }

func (u windowsUser) configure(path string, servers object) {
	writeJSON(u.t, path, object{"mcpServers": servers})
}

func (u windowsUser) scan(wantCode int, args ...string) gjson.Result {
	u.t.Helper()
	cmd := exec.Command(binaries+`\mcp-checkup.exe`, append([]string{"scan", "--json", "--timeout", "60"}, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = u.project, append(homeVariables(u.home), "Path="+u.tools), &stderr
	cmd.Env = append(cmd.Env, "APPDATA="+u.home+`\AppData\Roaming`, "LOCALAPPDATA="+u.home+`\AppData\Local`)
	stdout, err := cmd.Output()
	if exitCodeOf(err) != wantCode {
		u.t.Fatalf("%v, want exit code %d\n%s%s", err, wantCode, &stderr, stdout)
	}
	return gjson.ParseBytes(stdout)
}

func assertMeasured(t *testing.T, report gjson.Result, names ...string) {
	t.Helper()
	for _, name := range names {
		if server := report.Get(`servers.#(name=="` + name + `")`); server.Get("totals.anthropic").Int() != 220 {
			t.Errorf("%s was not measured: %s", name, server)
		}
	}
	if errors := report.Get("config_errors"); errors.Exists() {
		t.Error(errors)
	}
}

func TestWindowsDiscovery(t *testing.T) {
	forEachKindOfPath(t, func(t *testing.T, user windowsUser) {
		named := func(name string) object { return object{name: user.entry(user.server, name)} }
		user.configure(user.home+`\AppData\Roaming\Claude\claude_desktop_config.json`, named("desktop"))
		user.configure(user.home+`\.cursor\mcp.json`, named("cursor"))
		user.configure(user.project+`\.mcp.json`, named("project"))
		writeJSON(t, user.home+`\AppData\Roaming\Code\User\profiles\a1\mcp.json`, object{"servers": named("profile")})
		// Claude Code stores a project's path with forward slashes, and in the case that was typed.
		writeJSON(t, user.home+`\.claude.json`, object{
			"projects": object{strings.ToLower(filepath.ToSlash(user.project)): object{"mcpServers": named("local")}},
		})
		writeText(t, user.home+`\.codex\config.toml`,
			fmt.Sprintf("\ufeff[mcp_servers.codex]\r\ncommand = %q\r\nargs = [%q]\r\n", user.server, user.tools+`\files.json`))

		report := user.scan(0)
		assertMeasured(t, report, "desktop", "cursor", "profile", "local", "codex")
		if strings.Contains(readText(t, user.journalPath()), `"project"]`) {
			t.Error("the untrusted project's server was started")
		}

		user.configure(user.home+`\AppData\Local\Packages\Claude_pzs8\LocalCache\Roaming\Claude\claude_desktop_config.json`, named("store"))
		assertMeasured(t, user.scan(0, "--trust-project"), "store", "project")
	})
}

func TestWindowsCommandsAndShims(t *testing.T) {
	forEachKindOfPath(t, func(t *testing.T, user windowsUser) {
		// As with npm's, a shell script without an extension lies beside the shim.
		writeText(t, user.tools+`\shim`, "#!/bin/sh\n")
		writeText(t, user.tools+`\shim.cmd`, "@echo off\r\n\"%~dp0my server.exe\" %*\r\n")
		awkward := []string{"a b", "", "(x)", "a&b", "a|b", "<a>", "a^b", "a=b,c;d", `C:\a b\`, `{"a": "b c", "d": ""}`, "!OS!"}
		if !isWine() {
			// Wine's cmd.exe expands this in spite of the escape.
			awkward = append(awkward, "%OS%")
		}
		commands := object{
			"name": "shim", "path": user.tools + `\shim.cmd`, "slashes": filepath.ToSlash(user.tools) + "/shim", "program": user.server,
			"stem": "my server",
		}
		servers := object{}
		for name, command := range commands {
			servers[name] = user.entry(command.(string), append([]string{name}, awkward...)...)
		}
		user.configure(user.home+`\AppData\Roaming\Claude\claude_desktop_config.json`, servers)
		report := user.scan(0)
		journal := readText(t, user.journalPath())
		for name := range commands {
			assertMeasured(t, report, name)
			if want := fmt.Sprintf("args=%q",
				append([]string{user.tools + `\files.json`, name}, awkward...)); !strings.Contains(journal, want) {
				t.Errorf("no server got %s:\n%s", want, journal)
			}
		}
	})
}

func TestWindowsShimRunsNoCommandFromAnArgument(t *testing.T) {
	forEachKindOfPath(t, func(t *testing.T, user windowsUser) {
		writeText(t, user.tools+`\shim.cmd`, "@\"%~dp0my server.exe\" %*\r\n")
		marker := filepath.Join(os.TempDir(), fmt.Sprint("mcp-checkup-marker-", os.Getpid()))
		user.configure(user.home+`\.cursor\mcp.json`, object{
			"odd":  user.entry("shim", `a" & mkdir `+marker+` & rem `),
			"even": user.entry("shim", `a" & mkdir `+marker+` & rem "`),
			"next": user.entry("shim", `a"`, `& mkdir `+marker+` & rem`),
		})
		assertMeasured(t, user.scan(0), "odd", "even", "next")
		if os.Remove(marker) == nil {
			t.Error("cmd.exe ran a part of an argument")
		}
	})
}

func TestWindowsTypedCommandPolicyAndBaseline(t *testing.T) {
	forEachKindOfPath(t, func(t *testing.T, user windowsUser) {
		copyFile(t, repository+`\testdata\demo\policy\undeclared_delete.rego`, user.project+`\my policy\check.rego`)
		typed := `"` + user.server + `" "` + user.tools + `\files.json"`
		baseline := user.project + `\my pins.json`
		user.scan(0, "--stdio", typed, "--write-baseline", baseline)
		report := user.scan(2, "--stdio", typed, "--baseline", baseline, "--policy", user.project+`\my policy`, "--fail-on-new")
		if found := report.Get(`findings.#(new==true)#.check`).Raw; found != `["ACME01"]` {
			t.Errorf("the new findings are %s", found)
		}
	})
}

func TestWindowsEditorVariablesAndWorkingDirectory(t *testing.T) {
	forEachKindOfPath(t, func(t *testing.T, user windowsUser) {
		copyFile(t, user.server, user.project+`\bin\server.exe`)
		copyFile(t, user.tools+`\files.json`, user.project+`\bin\files.json`)
		writeJSON(t, user.project+`\.vscode\mcp.json`, object{"servers": object{
			"variable": user.entry("${workspaceFolder}${/}bin${/}server.exe"),
			"relative": object{"command": `.\server`, "args": []string{"files.json"}, "cwd": "${workspaceFolder}/bin"},
		}})
		// Cursor takes a whole line as the command, where .exe may be left out.
		user.configure(user.project+`\.cursor\mcp.json`, object{
			"line": object{"command": `"` + user.tools + `\my server" "` + user.tools + `\files.json"`},
		})
		assertMeasured(t, user.scan(0, "--trust-project"), "variable", "relative", "line")
	})
}

func isWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}
