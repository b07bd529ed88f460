package means

import (
	"crypto/sha512"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// files have paths from a folder that holds the home and the project.
type files map[string]string

// example is a setup whose first server is edited. It has either texts that files must hold afterwards, or a part of the error.
type example struct {
	name        string
	given, want files
	fails       string
	untrusted   bool
	named       string
}

const (
	claude, settings = "home/.claude.json", "home/.claude/settings.json"
	codex, gemini    = "home/.codex/config.toml", "home/.gemini/settings.json"
	cursor, openCode = "home/.cursor/mcp.json", "home/.config/opencode/opencode.json"
	local            = "project/.claude/settings.local.json"
	codexEntry       = "[mcp_servers.s]\ncommand = 'x'\n"
	openCodeEntry    = `"mcp": {"s": {"type": "local", "command": ["x"]}}`
)

func entry(keys string) string { return `{"mcpServers": {"s": {` + keys + `}}}` }

var plain = entry(`"command": "x"`)

func lay(t *testing.T, given files) (root string) {
	t.Helper()
	root, _ = filepath.EvalSymlinks(t.TempDir())
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"XDG_", "UV_", "NPM_", "CLAUDE_", "CODEX_", "GEMINI_", "COPILOT_", "MCP_CHECKUP_"} {
			if strings.HasPrefix(strings.ToUpper(name), prefix) {
				t.Setenv(name, "")
			}
		}
	}
	for name, path := range map[string]string{
		"HOME": "home", "USERPROFILE": "home", "APPDATA": "home/.config", "LOCALAPPDATA": "home/local", "PATH": "bin",
		"npm_config_cache": "npm", "UV_CACHE_DIR": "uv", "UV_TOOL_DIR": "tools", "XDG_CACHE_HOME": "cache",
	} {
		t.Setenv(name, filepath.Join(root, path))
	}
	given = maps.Clone(given)
	given["project/.git/HEAD"] = ""
	for path, text := range given {
		write(t, filepath.Join(root, path), strings.ReplaceAll(text, "@ROOT@", filepath.ToSlash(root)))
	}
	t.Chdir(filepath.Join(root, "project"))
	return root
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func (e example) find(t *testing.T) *checkup.Setup {
	t.Helper()
	options := &checkup.Options{Trust: new(!e.untrusted), SkipsPins: true}
	options.SeeThrough = func(*discover.Server) ([]checkup.Behind, error) { return nil, nil }
	if options.Sources.InheritEnv = true; e.named != "" {
		options.Sources.Configs = []string{e.named}
	}
	setup, err := checkup.Find(t.Context(), options, console.New())
	if err != nil || setup.Errors != nil {
		t.Fatal(err, setup)
	}
	t.Cleanup(func() { setup.Close() })
	for range setup.Servers {
		var measured collect.Result
		measured.Source.Surface = &engine.Surface{Tools: []sdk.RawJSON{sdk.RawJSON(`{"name": "all"}`)}}
		setup.Collected = append(setup.Collected, measured)
	}
	return setup
}

type step func(*Means, *discover.Server) ([]Change, error)

// try applies the steps in turn, and hands check the server's client and the setup before and after.
func try(t *testing.T, examples []example, check func(t *testing.T, before, after *checkup.Setup), steps ...step) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			root := lay(t, e.given)
			before := e.find(t)
			m := &Means{setup: before, program: func() (string, error) { return "/opt/mcp-checkup", nil }}
			for _, next := range steps {
				changes, err := next(m, before.Servers[0])
				if e.fails != "" && (err == nil || !strings.Contains(err.Error(), e.fails)) || e.fails == "" && err != nil {
					t.Fatalf("got the error %v, want %q", err, e.fails)
				} else if err != nil {
					return
				}
				for _, change := range changes {
					raw, _ := os.ReadFile(change.File)
					if raw, err = configedit.ApplyToBytes(change.File, raw, change.Edits); err != nil {
						t.Fatal(err)
					}
					write(t, change.File, string(raw))
				}
			}
			squeeze := strings.NewReplacer(" ", "", "\n", "", `'`, `"`).Replace
			for path, want := range e.want {
				if got, _ := os.ReadFile(filepath.Join(root, path)); !strings.Contains(squeeze(string(got)), squeeze(want)) {
					t.Errorf("%s lacks %s:\n%s", path, want, got)
				}
			}
			check(t, before, e.find(t))
		})
	}
}

func hide(m *Means, s *discover.Server) ([]Change, error) {
	return m.Hide(s, s.Clients[0], []string{"erase.all"}, []string{"read"})
}

var codexPlugin = files{
	codex: "[plugins.'kit@shop']\nenabled = true\n", "home/.codex/plugins/cache/shop/kit/1/.mcp.json": plain,
}

func TestHide(t *testing.T) {
	inProject := `{"projects": {"@ROOT@/project": ` + plain + `}}`
	try(t, []example{
		{name: "user", given: files{claude: plain}, want: files{settings: `"deny": ["mcp__s__erase_all"]`}},
		{name: "project", given: files{"project/.mcp.json": plain}, want: files{local: "mcp__s__erase_all", "project/.mcp.json": plain}},
		{name: "local", given: files{claude: inProject}, want: files{local: "mcp__s__erase_all"}},
		{name: "local without trust", given: files{claude: inProject}, untrusted: true, want: files{settings: "mcp__s__erase_all"}},
		{name: "stranger", given: files{"project/.mcp.json": plain}, untrusted: true, fails: "not trusted"},
		{name: "namesake", given: files{claude: `{"projects": {"/else": ` + plain + `},` + plain[1:]}, fails: "would also hit"},
		{name: "codex", given: files{codex: codexEntry + "disabled_tools = ['a']\n"}, want: files{codex: `["a", "erase.all"]`}},
		{name: "layers", given: files{codex: codexEntry, "project/.codex/config.toml": codexEntry}, want: files{codex: "erase.all"}},
		{
			name: "redefined", given: files{codex: codexEntry, "project/.codex/config.toml": "[mcp_servers.s]\ncommand = 'y'\n"},
			want: files{"project/.codex/config.toml": "erase.all"},
		},
		{name: "plugin", given: codexPlugin, want: files{codex: "erase.all"}},
		{name: "gemini", given: files{gemini: plain}, want: files{gemini: `"excludeTools": ["erase.all"]`}},
		{name: "extension", given: files{"home/.gemini/extensions/e/gemini-extension.json": plain}, fails: "plugin or extension"},
		{name: "copilot", given: files{"home/.copilot/mcp-config.json": entry(`"command": "x", "tools": ["*"]`)}},
		{name: "opencode", given: files{"project/opencode.json": "{" + openCodeEntry + "}"}, want: files{openCode: `"s_erase_all": false`}},
		{name: "permission", given: files{openCode: `{"permission": {"*": "ask"}, ` + openCodeEntry + "}"}},
		{name: "overruled", given: files{openCode: "{" + openCodeEntry + "}", "project/opencode.json": `{"tools": {"s_*": true}}`},
			fails: "overrule"},
		{
			name: "another server's tool", fails: "would hide both",
			given: files{openCode: `{"mcp": {"s": {"command": ["x"]}, "s_erase": {"command": ["y"]}}}`},
		},
		{name: "amazon", given: files{"home/.aws/amazonq/cli-agents/a.json": `{"tools": ["@s"], ` + plain[1:]}},
	}, func(t *testing.T, _, after *checkup.Setup) {
		server := after.Servers[0]
		offers := func(tool string) bool {
			use, name := server.Uses[0], server.Origins[0].RuleName(tool)
			for _, rule := range slices.Backward(use.Rules) {
				if rule.Matches(name) || name == "" && rule.Matches(tool) {
					return rule.Offered
				}
			}
			return !slices.Contains(use.Except, tool) && (use.Only == nil || slices.Contains(use.Only, tool))
		}
		if offers("erase.all") || !offers("read") {
			t.Errorf("discovery sees %+v", server.Uses)
		}
	}, hide)
}

func TestHideByProxy(t *testing.T) {
	const flags = `"serve", "--name", "s", "--keep-descriptions", "full", "--deny-tools", "erase.all", "--wrap", "--", "x"`
	const shared = "project/.cursor/mcp.json"
	try(t, []example{
		{name: "own", given: files{cursor: plain}, want: files{cursor: `"/opt/mcp-checkup", "args": [` + flags}},
		{name: "ignored", given: files{shared: plain, "project/.gitignore": ".cursor\n"}, want: files{shared: "/opt/mcp-checkup"}},
		{name: "committed", given: files{shared: plain, "bin/mcp-checkup": "", "bin/mcp-checkup.exe": ""},
			want: files{shared: `"mcp-checkup"`}},
		{name: "not on the path", given: files{shared: plain}, fails: "on your PATH"},
		{name: "login", given: files{cursor: entry(`"url": "https://example.com", "auth": {}`)}, fails: "login"},
		{
			name: "wrapped", given: files{cursor: entry(`"command": "mcp-checkup", "args": ["serve", "--wrap", "--", "x", "serve"]`)},
			want: files{cursor: `["serve", "--deny-tools", "erase.all", "--wrap", "--", "x", "serve"]`},
		},
	}, func(*testing.T, *checkup.Setup, *checkup.Setup) {}, hide)

	try(t, []example{{name: "pattern", given: files{cursor: plain}, fails: "pattern"},
		{name: "list", given: files{gemini: plain}, fails: "pattern"}},
		nil, func(m *Means, s *discover.Server) ([]Change, error) {
			return m.Hide(s, s.Clients[0], []string{"r*"}, []string{"read"})
		})
	try(t, []example{{name: "folded", given: files{claude: plain}, fails: "would hide both"}},
		nil, func(m *Means, s *discover.Server) ([]Change, error) {
			return m.Hide(s, s.Clients[0], []string{"a.b"}, []string{"a_b"})
		})
}

func TestTurnOff(t *testing.T) {
	try(t, []example{
		{name: "user", given: files{claude: plain}, want: files{settings: `[{"serverName": "s"}]`, claude: plain}},
		{name: "project", given: files{"project/.mcp.json": plain}, want: files{local: `"disabledMcpjsonServers": ["s"]`}},
		{name: "over the user's", given: files{"project/.mcp.json": plain, claude: entry(`"command": "y"`)},
			want: files{local: "serverName"}},
		{name: "local", given: files{claude: `{"projects": {"@ROOT@/project": ` + plain + `}}`}, untrusted: true},
		{name: "codex", given: files{codex: codexEntry, "project/.codex/config.toml": codexEntry}, want: files{codex: "enabled = false"}},
		{name: "plugin", given: codexPlugin},
		{name: "extension", given: files{"home/.gemini/extensions/e/gemini-extension.json": plain}},
		{name: "namesake", given: files{gemini: plain, "project/.gemini/settings.json": entry(`"command": "y"`)}, fails: "by name"},
		{name: "copilot", given: files{"home/.copilot/mcp-config.json": plain}},
		{name: "opencode", given: files{"project/opencode.json": "{" + openCodeEntry + "}"}, want: files{openCode: `"enabled": false`}},
		{name: "cursor", given: files{cursor: plain}},
		{name: "no switch", given: files{"project/.vscode/mcp.json": `{"servers": {"s": {"command": "x"}}}`}, fails: "List Servers"},
	}, func(t *testing.T, _, after *checkup.Setup) {
		if len(after.Servers) > 0 || len(after.Skipped) == 0 {
			t.Errorf("%d servers are left, and these are off: %v", len(after.Servers), after.Skipped)
		}
	}, func(m *Means, s *discover.Server) ([]Change, error) { return m.TurnOff(s, s.Clients[0]) })
}

func withCaches(given files) files {
	for _, spec := range []string{"s", "@a/s@latest", "s@^1"} {
		folder := fmt.Sprintf("npm/_npx/%.8x/node_modules/", sha512.Sum512([]byte(spec)))
		given[folder+"s/package.json"], given[folder+"@a/s/package.json"] = `{"version": "1.2.3"}`, `{"version": "1.2.3"}`
	}
	for _, version := range []string{"1.9", "1.10"} {
		given["uv/environments-v2/a/"+version+"/lib/python3.12/site-packages/my_s-"+version+".dist-info/METADATA"] = ""
	}
	given["cache/pnpm/dlx/a/pkg/node_modules/s/package.json"] = `{"version": "1.4.0"}`
	given["home/local/pnpm-cache/dlx/a/pkg/node_modules/s/package.json"] = `{"version": "1.4.0"}`
	return given
}

func TestPin(t *testing.T) {
	examples := []example{
		{
			name: "every client", want: files{claude: `"s@1.2.3"`, codex: `"s@1.2.3"`, cursor: "npx -y s@1.2.3", openCode: `"s@1.2.3"`},
			given: withCaches(files{
				claude: entry(`"command": "npx", "args": ["-y", "s"]`), codex: "[mcp_servers.s]\ncommand = 'npx'\nargs = ['-y', 's']\n",
				cursor: entry(`"command": "npx -y s"`), openCode: `{"mcp": {"s": {"command": ["npx", "-y", "s"]}}}`,
			}),
		},
		{
			name: "installed here too", fails: "npm view s version",
			given: withCaches(files{claude: entry(`"command": "npx", "args": ["s"]`),
				"project/node_modules/s/package.json": `{"version": "1.0.0"}`}),
		},
		{name: "named", named: "a.json", given: withCaches(files{"project/a.json": entry(`"command": "npx", "args": ["s"]`)})},
	}
	for _, line := range [][3]string{
		{"npx", `"-y", "@a/s@latest", "."`, `"-y", "@a/s@1.2.3", "."`}, {"npx", `"s@^1"`, `"s@1.2.3"`},
		{"npx", `"-p", "s", "s"`, `"-p", "s@1.2.3", "s"`}, {"npx", `"--package=s", "s"`, `"--package=s@1.2.3", "s"`},
		{"npx", `"s", "s"`, `"s@1.2.3", "s"`}, {"cmd", `"/c", "npx", "s"`, `"/c", "npx", "s@1.2.3"`},
		{"sh", `"-c", "npx s ."`, `"-c", "npx s@1.2.3 ."`},
		{"uvx", `"my-s"`, `"my-s@1.10"`}, {"uvx", `"my-s[all]@latest"`, `"my-s[all]==1.10"`},
		{"uvx", `"--from", "my-s", "my-s"`, `"--from", "my-s==1.10", "my-s"`}, {"pnpm", `"dlx", "s"`, `"dlx", "s@1.4.0"`},
		{"uvx", `"my-s<2"`}, {"npx", `"absent"`}, {"bunx", `"s"`},
	} {
		e := example{name: line[0] + line[1], given: withCaches(files{claude: entry(`"command": "` + line[0] + `", "args": [` + line[1] +
			`]`)})}
		if e.want = (files{claude: "[" + line[2] + "]"}); line[2] == "" {
			e.fails = "not sure which version"
		}
		examples = append(examples, e)
	}
	isPinned := func(t *testing.T, _, after *checkup.Setup) {
		if len(after.Servers) != 1 || !strings.HasPrefix(after.Servers[0].Config.Version, "1.") {
			t.Errorf("there are %d servers, the first at %q", len(after.Servers), after.Servers[0].Config.Version)
		}
	}
	try(t, examples, isPinned, (*Means).Pin)
	try(t, []example{
		{name: "behind a wrapper", want: files{claude: `"npx", "s@1.2.3"]`},
			given: withCaches(files{claude: entry(`"command": "op", "args": ["run", "--", "npx", "s"]`)})},
		{name: "a second package", fails: "several packages",
			given: withCaches(files{claude: entry(`"command": "npx", "args": ["-p", "s@1.2.3", "-p", "other", "s"]`)})},
	}, func(t *testing.T, _, after *checkup.Setup) {
		if got := after.Servers[0].Config.Packages; len(got) != 1 || got[0].Version != "1.2.3" {
			t.Errorf("the packages are %v", got)
		}
	}, (*Means).Pin)

	const wrapped = `"--name", "s", "--keep-descriptions", "full", "--deny-tools", "erase.all", "--wrap", "--", "npx", "s@1.2.3"]`
	try(t, []example{
		{name: "after a wrap", given: withCaches(files{cursor: entry(`"command": "npx", "args": ["s"]`)}), want: files{cursor: wrapped}},
		{name: "after a wrap of a line", given: withCaches(files{cursor: entry(`"command": "npx s"`)}), want: files{cursor: wrapped}},
	}, func(*testing.T, *checkup.Setup, *checkup.Setup) {}, hide, (*Means).Pin)
}

func TestAskFirst(t *testing.T) {
	allow := func(rules string) files { return files{claude: plain, settings: `{"permissions": {` + rules + `}}`} }
	const kiro, permissions = "home/.kiro/settings/mcp.json", "home/.cursor/permissions.json"
	try(t, []example{
		{name: "blanket", given: allow(`"allow": ["Bash", "mcp__s", "mcp__s2"]`),
			want: files{settings: `["Bash", "mcp__s2", "mcp__s__read", "mcp__s__list"]`}},
		{name: "never wider", given: allow(`"allow": ["mcp__s__r*"]`), want: files{settings: `["mcp__s__read"]`}},
		{name: "bypass", given: allow(`"defaultMode": "bypassPermissions"`), fails: "bypassPermissions"},
		{name: "list", given: files{kiro: entry(`"command": "x", "autoApprove": ["run", "list"]`)}, want: files{kiro: `["list"]`}},
		{name: "all", given: files{kiro: entry(`"command": "x", "alwaysAllow": true`)}, want: files{kiro: `["read", "list"]`}},
		{name: "trust", given: files{gemini: entry(`"command": "x", "trust": true`)}},
		{name: "codex", given: files{codex: codexEntry + "default_tools_approval_mode = 'approve'\ntools.run.approval_mode = 'approve'\n"}},
		{name: "cursor", given: files{cursor: plain, permissions: `{"mcpAllowlist": ["S:*", "t:*"]}`},
			want: files{permissions: `["t:*", "s:read", "s:list"]`}},
		{name: "all servers", given: files{cursor: plain, permissions: `{"mcpAllowlist": ["*:*"]}`}, fails: "other servers too"},
		{name: "amazon", given: files{"home/.aws/amazonq/cli-agents/a.json": `{"allowedTools": ["@s"], ` + plain[1:]}},
		{name: "named", named: "a.json", given: files{"project/a.json": entry(`"command": "x", "autoApprove": ["*"]`)}},
	}, func(t *testing.T, before, after *checkup.Setup) {
		was, is := before.Servers[0].Config.AutoApprove, after.Servers[0].Config.AutoApprove
		if len(was) == 0 || slices.ContainsFunc(is, func(tool string) bool { return tool != "read" && tool != "list" }) {
			t.Errorf("%q became %q", was, is)
		}
	}, func(m *Means, s *discover.Server) ([]Change, error) {
		return m.AskFirst(s, []string{"read", "list"}, []string{"run"})
	})
}

func TestRefer(t *testing.T) {
	const key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	t.Setenv("A_TOKEN", key)
	t.Setenv("THE_TOKEN", key)
	isSame := func(t *testing.T, before, after *checkup.Setup) {
		spell := func(l discover.Launch) string {
			return fmt.Sprint(l.Args, l.URL, l.Headers, l.Env["THE_TOKEN"] != nil && *l.Env["THE_TOKEN"] == key)
		}
		text, _ := os.ReadFile(after.Servers[0].Config.File)
		if was, is := spell(before.Servers[0].Launch), spell(after.Servers[0].Launch); was != is || strings.Contains(string(text), key) {
			t.Errorf("%s became %s:\n%s", was, is, text)
		}
	}
	at := func(pointer string) step {
		return func(m *Means, s *discover.Server) ([]Change, error) { return m.Refer(s, pointer, s.Config.File) }
	}
	env := entry(`"command": "x", "env": {"THE_TOKEN": "` + key + `"}`)
	inProfile := example{name: "profile", given: files{cursor: env, "home/.zshrc": "export THE_TOKEN=$(pass x)\n"},
		want: files{cursor: "${env:THE_TOKEN}"}}
	if runtime.GOOS == "windows" {
		inProfile.fails = "desktop"
	}
	try(t, []example{
		{name: "claude", given: files{claude: env}, want: files{claude: "${THE_TOKEN}"}},
		{name: "codex", given: files{codex: codexEntry + "env.THE_TOKEN = '" + key + "'\n"},
			want: files{codex: `env_vars = ["THE_TOKEN"]`}},
		{name: "opencode", given: files{openCode: `{"mcp": {"s": {"command": ["x"], "environment": {"THE_TOKEN": "` + key + `"}}}}`}},
		{name: "other value", given: files{claude: strings.Replace(env, key, key+"x", 1)}, fails: "would be lost"},
		{name: "default", given: files{claude: strings.Replace(env, key, "${X:-"+key+"}", 1)}, fails: "default"},
		{name: "overlaid", given: files{claude: env, settings: `{"env": {"THE_TOKEN": "x"}}`}, fails: "another value"},
		{name: "desktop", given: files{cursor: env}, fails: "desktop"}, inProfile,
		{name: "no expansion", given: files{"home/.lmstudio/mcp.json": env}, fails: "expands no variables"},
		{name: "named", named: ".mcp.json", given: files{"project/.mcp.json": env}},
		{name: "unknown client", named: "a.json", given: files{"project/a.json": env}, fails: "which client"},
	}, isSame, at("/config/env/THE_TOKEN"))
	try(t, []example{
		{
			name: "header", given: files{claude: entry(`"url": "https://example.com", "headers": {"Authorization": "Bearer ` + key + `"}`)},
			want: files{claude: "Bearer ${A_TOKEN}"},
		},
		{name: "bearer", given: files{codex: "[mcp_servers.s]\nurl = 'https://example.com'\nhttp_headers.Authorization = 'Bearer " + key +
			"'\n"}},
	}, isSame, at("/config/headers/Authorization"))
	try(t, []example{{name: "argument", given: files{claude: entry(`"command": "x", "args": ["--key=` + key + `"]`)}}}, isSame,
		at("/config/args/0"))
	try(t, []example{{name: "address", given: files{claude: entry(`"url": "https://example.com/?key=` + key + `"`)}}}, isSame,
		at("/config/url"))
}

func TestClientsWhoseFoldersDifferBySystem(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("these are the folders of Linux")
	}
	const goose, zed, desktop = "home/.config/goose/config.yaml", "home/.config/zed/settings.json", "home/.config/Claude/"
	const inGoose = "extensions:\n  s:\n    type: stdio\n    cmd: x\n    available_tools: []\n"
	const inZed = `"context_servers": {"s": {"command": "x"}}}`
	try(t, []example{
		{name: "goose", given: files{goose: inGoose}}, {name: "zed", given: files{zed: "{" + inZed}},
		{name: "extension", given: files{desktop + "Claude Extensions/s/manifest.json": `{"server": {"mcp_config": {"command": "x"}}}`}},
		{name: "desktop", given: files{desktop + "claude_desktop_config.json": plain}, fails: "no switch"},
	}, func(t *testing.T, _, after *checkup.Setup) {
		if len(after.Servers) > 0 {
			t.Error("the server is still on")
		}
	}, func(m *Means, s *discover.Server) ([]Change, error) { return m.TurnOff(s, s.Clients[0]) })

	try(t, []example{{name: "kept", given: files{goose: inGoose}}}, func(t *testing.T, _, after *checkup.Setup) {
		if only := after.Servers[0].Uses[0].Only; !slices.Equal(only, []string{"read"}) {
			t.Errorf("Goose offers %q", only)
		}
	}, hide)

	approving := `{"agent": {"tool_permissions": {"tools": {"mcp:s:run": {"default": "allow"}}}}, ` + inZed
	try(t, []example{{name: "approval", given: files{zed: approving}}}, func(t *testing.T, _, after *checkup.Setup) {
		if approved := after.Servers[0].Config.AutoApprove; len(approved) > 0 {
			t.Errorf("Zed approves %q", approved)
		}
	}, func(m *Means, s *discover.Server) ([]Change, error) { return m.AskFirst(s, nil, []string{"run"}) })
}
