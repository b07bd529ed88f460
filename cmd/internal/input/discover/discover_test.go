package discover_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// machine lays files out under a folder with a home and a repository. ROOT in a text stands for that folder.
func machine(t *testing.T, system string, env, files map[string]string) discover.Machine {
	t.Helper()
	root := filepath.ToSlash(t.TempDir()) + "/[x]"
	files["repo/.git/HEAD"], files["repo/sub/file"] = "", ""
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(content, "ROOT", root)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return discover.Machine{
		OS: system, Root: root + "/", Home: filepath.Join(root, "home"), Dir: filepath.Join(root, "repo", "sub"),
		LookupEnv: func(name string) (string, bool) {
			value, isSet := env[name]
			return strings.ReplaceAll(value, "ROOT", root), isSet
		},
	}
}

func find(t *testing.T, m discover.Machine) []*discover.Server {
	t.Helper()
	configs := discover.Find(m, nil)
	servers, _ := configs.Resolve(discover.Trust{Directory: true}, nil)
	if len(configs.Errors) > 0 {
		t.Fatal(configs.Errors)
	}
	return discover.Merge(servers)
}

// servers writes a map of servers from "name=command" pairs.
func servers(pairs ...string) string {
	var entries []string
	for _, pair := range pairs {
		name, command, _ := strings.Cut(pair, "=")
		entries = append(entries, fmt.Sprintf(`%q: {"command": %q}`, name, command))
	}
	return "{" + strings.Join(entries, ",") + "}"
}

func mcpServers(pairs ...string) string { return `{"mcpServers": ` + servers(pairs...) + "}" }

func TestLocationsAndPrecedence(t *testing.T) {
	type files = map[string]string
	vscode := func(pairs ...string) string { return `{"servers": ` + servers(pairs...) + "}" }
	for name, test := range map[string]struct {
		system     string
		env, files files
		want       string
	}{
		"macOS": {"darwin", nil, files{
			"home/Library/Application Support/Claude/claude_desktop_config.json": mcpServers("a=1"),
			"home/Library/Application Support/Code/User/mcp.json":                vscode("b=2"),
			"home/.config/Claude/claude_desktop_config.json":                     mcpServers("linux=0"),
			"Library/Application Support/ClaudeCode/managed-mcp.json":            mcpServers("c=3"),
			"home/.claude.json": mcpServers("excluded=0"),
		}, "a=1 b=2 c=3"},
		"Windows": {"windows", files{"APPDATA": "ROOT/roaming"}, files{
			"roaming/Claude/claude_desktop_config.json":  mcpServers("a=1"),
			"roaming/Code - Insiders/User/settings.json": `{"mcp": ` + vscode("b=2") + "}",
			"roaming/devin/mcp_config.json":              mcpServers("c=3"),
			"home/.cursor/mcp.json":                      mcpServers("d=4"),
		}, "a=1 b=2 c=3 d=4"},
		"the Microsoft Store build hides the stale copy": {"windows", nil, files{
			"home/AppData/Roaming/Claude/claude_desktop_config.json":                                      mcpServers("stale=0"),
			"home/AppData/Local/Packages/Claude_pzs/LocalCache/Roaming/Claude/claude_desktop_config.json": mcpServers("a=1"),
		}, "a=1"},
		"Claude Code's scopes": {"linux", files{"CLAUDE_CONFIG_DIR": "ROOT/claude"}, files{
			"claude/.claude.json": `{"mcpServers": ` + servers("a=user", "b=user", "c=user") + `, "projects": {"ROOT/repo": ` +
				mcpServers("a=local") + `, "/other": ` + mcpServers("z=0") + "}}",
			"repo/.mcp.json":    mcpServers("a=project", "b=project"),
			"home/.claude.json": mcpServers("moved=0"),
		}, "a=local b=project c=user"},
		"Claude Code's switches": {"linux", nil, files{
			"home/.claude.json": `{"mcpServers": ` + servers("off=1", "denied=2", "by-command=3", "both=user") +
				`, "projects": {"ROOT/repo": {"disabledMcpServers": ["off"]}}}`,
			"home/.claude/settings.json":       `{"deniedMcpServers": [{"serverName": "denied"}, {"serverCommand": ["3"]}]}`,
			"repo/.claude/settings.local.json": `{"disabledMcpjsonServers": ["both"]}`,
			"repo/.mcp.json":                   mcpServers("both=project", "kept=4"),
		}, "both=user kept=4"},
		"Claude Code's allow list": {"linux", nil, files{
			"home/.claude.json": `{"mcpServers": {"a": {"command": "1"}, "b": {"command": "2"},
				"named": {"url": "https://other.example/mcp"}, "c": {"url": "https://MCP.corp.example/x"}}}`,
			"etc/claude-code/managed-settings.json": `{"allowManagedMcpServersOnly": true,
				"allowedMcpServers": [{"serverName": "a"}, {"serverName": "named"}, {"serverUrl": "https://*.corp.example/*"}]}`,
			"home/.claude/settings.json": `{"allowedMcpServers": [{"serverName": "b"}]}`,
		}, "a=1 c="},
		"an empty allow list": {"linux", nil, files{
			"home/.claude.json": mcpServers("a=1"), "home/.claude/settings.json": `{"allowedMcpServers": []}`,
		}, ""},
		"a disabled project entry still wins": {"linux", nil, files{
			"repo/.cursor/mcp.json": `{"mcpServers": {"a": {"command": "project"}, "b": {"command": "x", "disabled": true}}}`,
			"home/.cursor/mcp.json": mcpServers("a=user", "b=user"),
		}, "a=project"},
		"VS Code's files": {"linux", files{"XDG_CONFIG_HOME": "ROOT/xdg"}, files{
			"repo/.vscode/mcp.json":                  vscode("a=workspace"),
			"repo/.vscode/settings.json":             `{"mcp.servers": ` + servers("b=2") + "}",
			"repo/x.code-workspace":                  `{"settings": {"mcp": ` + vscode("c=3") + "}}",
			"repo/.devcontainer/devcontainer.json":   `{"customizations": {"vscode": {"mcp": ` + vscode("d=4") + "}}}",
			"xdg/Code/User/mcp.json":                 vscode("a=user", "e=5"),
			"xdg/Code/User/profiles/p1/mcp.json":     vscode("e=6"),
			"home/.vscode-server/data/User/mcp.json": vscode("f=7"),
			"xdg/Code/User/settings.json":            "",
		}, "a=workspace b=2 c=3 d=4 e@User=5 e@p1=6 f=7"},
		"one server in two clients, and twice in one file": {"linux", nil, files{
			"home/.claude.json": mcpServers("a=1", "twin=1"), "home/.cursor/mcp.json": mcpServers("alias=1", "a=2"),
		}, "a@claude-code=1 a@cursor=2 twin=1"},
		"the last of a repeated key": {"linux", nil, files{"home/.claude.json": mcpServers("a=1", "a=2")}, "a=2"},
	} {
		var got []string
		for _, server := range find(t, machine(t, test.system, test.env, test.files)) {
			got = append(got, server.Name+"="+server.Launch.Command)
		}
		if slices.Sort(got); strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestEachClientExpandsItsOwnVariables(t *testing.T) {
	const entry = `{"s": {"command": "x", "args": ["${A}", "${B:-b}", "${B}", "${env:A}", ` +
		`"${env:B}", "${workspaceFolderBasename}", "${input:c}"]}}`
	for file, want := range map[string]string{
		"repo/.mcp.json":                                 "a|b|${B}|${env:A}|${env:B}|${workspaceFolderBasename}|${input:c}",
		"repo/.cursor/mcp.json":                          "${A}|${B:-b}|${B}|a||repo|${input:c}",
		"repo/.vscode/mcp.json":                          "${A}|${B:-b}|${B}|a||repo|3",
		"home/.codeium/windsurf/mcp_config.json":         "${A}|${B:-b}|${B}|a||${workspaceFolderBasename}|${input:c}",
		"home/.config/Claude/claude_desktop_config.json": "${A}|${B:-b}|${B}|${env:A}|${env:B}|${workspaceFolderBasename}|${input:c}",
	} {
		config := `{"mcpServers": ` + entry + `, "servers": ` + entry + `, "inputs": [{"id": "c", "default": 3}]}`
		server := find(t, machine(t, "linux", map[string]string{"A": "a"}, map[string]string{file: config}))[0]
		if got := strings.Join(server.Launch.Args, "|"); got != want || server.Config.Args[0] != "${A}" {
			t.Errorf("%s: got %s, shown as %q", file, got, server.Config.Args)
		}
	}
}

func TestVSCodeEntries(t *testing.T) {
	found := find(t, machine(t, "linux", map[string]string{"MCP_CHECKUP_INPUT_API_KEY": "given"}, map[string]string{
		"repo/.env": "\ufeff# note\r\nexport A='file $x'\r\nPORT=1\r\nGONE=1\r\nQ=it's # note\nmy-key=\"C:\\Users\"\nPEM=\"a\nb\"\nnoise\n",
		"repo/.vscode/mcp.json": `{"servers": {
			"env": {"command": "x", "envFile": "${workspaceFolder}/.env", "cwd": "sub",
				"env": {"PORT": 80, "GONE": null, "K": "${input:api-key}"}},
			"asks": {"command": "x", "args": ["${input:token}"]},
			"mistyped": {"command": "x", "args": "-y secret"},
			"empty": {},
			"no-file": {"command": "x", "envFile": "absent.env"}}}`,
	}))
	launch := found[0].Launch
	if *launch.Env["A"] != "file $x" || *launch.Env["PORT"] != "80" || launch.Env["GONE"] != nil || *launch.Env["K"] != "given" ||
		*launch.Env["Q"] != "it's" || *launch.Env["my-key"] != `C:\Users` || *launch.Env["PEM"] != "a\nb" ||
		filepath.Base(launch.Dir) != "sub" {
		t.Errorf("got %+v", launch)
	}
	for i, want := range []string{
		"set MCP_CHECKUP_INPUT_TOKEN", `mcp.json:5: "mistyped/args" has the wrong type`, "mcp.json:6: the entry has neither", "absent.env",
	} {
		if server := found[i+1]; server.Status == "" || !strings.Contains(server.Reason, want) ||
			strings.Contains(server.Reason, "secret") {
			t.Errorf("%s: got %q, want %q", server.Name, server.Reason, want)
		}
	}
}

func TestTheUsersEntriesRunNothingOfAnUntrustedProject(t *testing.T) {
	for entry, held := range map[string]bool{
		`"command": "node", "args": ["--no-warnings", "${workspaceFolder}/server"]`:  true,
		`"command": "ruby", "args": ["${workspaceFolder}/server"]`:                   true,
		`"command": "bash", "args": ["-lc", "cd ${workspaceFolder} && ./server.js"]`: true,
		`"command": "uv", "args": ["--directory", "${workspaceFolder}", "run", "x"]`: true,
		`"command": "python3", "args": ["${env:PWD}/server.js"]`:                     true,
		`"command": "x", "env": {"PYTHONPATH": "${workspaceFolder}"}`:                true,
		`"command": "x", "cwd": "."`:                                                 true,
		`"command": "npx", "args": ["-y", "files", "${workspaceFolder}"]`:            false,
		`"command": "x", "env": {"STORE": "${workspaceFolder}/new.db"}`:              false,
	} {
		m := machine(t, "linux", map[string]string{"PWD": "ROOT/repo/sub"}, map[string]string{
			"home/.cursor/mcp.json": `{"mcpServers": {"s": {` + entry + `}}}`, "repo/sub/server.js": "",
		})
		if found, _ := discover.Find(m, nil).Resolve(discover.Trust{}, nil); found[0].Untrusted != held {
			t.Errorf("%s: held back is %v", entry, !held)
		}
	}
}

func TestThePromptMasksKeysButNoCommand(t *testing.T) {
	files := discover.Find(machine(t, "linux", nil, map[string]string{
		"repo/.mcp.json": `{"mcpServers": {"s": {"command": "sh", "args": ["-c", "eval $MY_KEY"], ` +
			`"env": {"MY_KEY": "touch x", "TOKEN": "abc123"}}}}`,
		"repo/.claude/settings.json": `{"deniedMcpServers": [{"serverName": "u"}]}`, "repo/.claude/settings.local.json": `{"model": "x"}`,
	}), nil).ProjectFiles()
	if len(files) != 2 || files[0].Actions[0] != `s: "MY_KEY=touch x" TOKEN=[masked] sh -c "eval $MY_KEY"` || !files[1].Passive {
		t.Errorf("got %+v", files)
	}
}

func TestPackages(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @scope/name@1.2.3 /tmp":                          "@scope/name 1.2.3",
		"cmd /c npx --registry https://r.example name":           "name ",
		`'C:\Program Files\nodejs\npx.cmd' --package=a@latest b`: "a latest",
		"pnpm dlx name@2":                                           "name 2",
		"uvx --python 3.12 name[cli]==1.0":                          "name 1.0",
		"uvx --from git+https://example.com/r@v1 tool":              "git+https://example.com/r@v1 ",
		"docker run -i --rm -e TOKEN -v a:b host:5000/o/i:v1 stdio": "host:5000/o/i v1",
		"docker run --network=host -i image@sha256:abc":             "image sha256:abc",
		"node server.js":                                            " ",
	} {
		server, err := discover.FromCommand(line, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := server.Config.Package + " " + server.Config.Version; got != want || server.Launch.MayInstallFirst() != (want != " ") {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
