package discover_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// documented has the keys and shapes of the page or source file that each comment names, with values of our own.
var documented = []struct{ client, path, config, want string }{
	// code.claude.com/docs/en/mcp
	{"claude-code", ".claude.json", `{"mcpServers": {
		"notes": {"type": "stdio", "command": "notes", "args": ["--fast"], "env": {"K": "${KEY}"}},
		"wiki": {"type": "http", "url": "${BASE:-https://a.example}/mcp", "headers": {"Authorization": "Bearer ${KEY}"}}}}`,
		"notes:2 notes --fast K=k[${KEY}]\nwiki:3 https://a.example/mcp Authorization:Bearer k[Bearer ${KEY}]"},
	// modelcontextprotocol/modelcontextprotocol: docs/docs/develop/connect-local-servers.mdx
	{"claude-desktop", ".config/Claude/claude_desktop_config.json", `{"mcpServers": {
		"notes": {"command": "npx", "args": ["-y", "notes", "/srv"], "env": {"A": "b"}}}}`, "notes:2 npx -y notes /srv A=b[b]"},
	// modelcontextprotocol/mcpb: MANIFEST.md, src/shared/config.ts
	{"claude-desktop", ".config/Claude/Claude Extensions/id/manifest.json", `{"manifest_version": "0.3", "name": "notes", "server": {
		"mcp_config": {"command": "node.exe", "args": ["${__dirname}/main.js", "${user_config.folders}"], "env": {"REPLACED": "1"},
			"platform_overrides": {"linux": {"command": "node", "env": {"A": "b"}}}}, "type": "node", "entry_point": "main.js"},
		"user_config": {"folders": {"type": "directory", "multiple": true, "required": true, "default": ["${HOME}/a", "/b"]}}}`,
		"notes:2 node ~/.config/Claude/Claude Extensions/id/main.js ~/a /b A=b[b]"},
	// cursor.com/docs/mcp
	{"cursor", ".cursor/mcp.json", `{"mcpServers": {
		"notes": {"type": "stdio", "command": "${userHome}${/}notes", "args": ["a"], "env": {"K": "${env:KEY}"}},
		"wiki": {"url": "https://a.example/mcp", "headers": {"X": "${env:KEY}"}, "auth": {"CLIENT_ID": "id", "scopes": ["read"]}}}}`,
		"notes:2 ~/notes a K=k[${env:KEY}]\nwiki:3 https://a.example/mcp X:k[${env:KEY}]"},
	// microsoft/vscode-docs: docs/copilot/reference/mcp-configuration.md
	{"vscode", ".config/Code/User/mcp.json",
		`{"inputs": [{"type": "promptString", "id": "pass", "description": "d", "password": true}], "servers": {
		"notes": {"type": "stdio", "command": "notes", "args": ["${userHome}"], "dev": {"watch": "*.js"}},
		"wiki": {"type": "http", "url": "https://a.example/mcp", "headers": {"X": "${input:pass}"}}}}`,
		"notes:2 notes ~\nwiki:3 https://a.example/mcp X:${input:pass}[${input:pass}] not_started"},
	// docs.windsurf.com/windsurf/cascade/mcp
	{"windsurf", ".codeium/windsurf/mcp_config.json", `{"mcpServers": {
		"notes": {"command": "npx", "args": ["-y", "notes"], "env": {"A": "b"}},
		"wiki": {"serverUrl": "https://a.example/mcp", "headers": {"X": "${env:KEY}"}}}}`,
		"notes:2 npx -y notes A=b[b]\nwiki:3 https://a.example/mcp X:k[${env:KEY}]"},
	// openai/codex: codex-rs/config/src/mcp_types.rs
	{"codex", ".codex/config.toml", `model = "any"

[mcp_servers.notes]
command = "npx"
args = ["-y", "notes"]
env_vars = ["KEY", { name = "FAR", source = "remote" }]
startup_timeout_sec = 2.5
[mcp_servers.notes.env]
PLAIN = "${KEY}"

[mcp_servers.wiki]
url = "https://a.example/mcp"
bearer_token_env_var = "KEY"
http_headers = { "X-Team" = "blue" }
env_http_headers = { "X-Key" = "KEY" }

[mcp_servers]
off = { command = "x", enabled = false }
"a.b" = { command = "inline" }
`, `notes:3 npx -y notes KEY=k[] PLAIN=${KEY}[${KEY}]
wiki:11 https://a.example/mcp Authorization:Bearer k[] X-Key:k[] X-Team:blue[blue]
a.b:19 inline`},
	// google-gemini/gemini-cli: docs/tools/mcp-server.md
	{"gemini-cli", ".gemini/settings.json", `{"mcp": {"excluded": []}, "mcpServers": {
		"notes": {"command": "python", "args": ["-m", "${NONE:-notes}"], "env": {"A": "$KEY", "B": "%KEY%"}, "timeout": 900, "trust": true},
		"wiki": {"httpUrl": "https://a.example/mcp", "url": "https://a.example/sse", "headers": {"X": "${KEY}"}, "includeTools": ["a"]}}}`,
		"notes:2 python -m notes A=k[$KEY] B=%KEY%[%KEY%] +*\nwiki:3 https://a.example/mcp X:k[${KEY}]"},
	// zed-industries/zed: docs/src/ai/mcp.md, and the type ContextServerSettingsContent
	{"zed", ".config/zed/settings.json", `{"context_servers": { // a comment
		"notes": {"command": "notes", "args": ["a"], "env": {}, "remote": false, "timeout": 9},
		"older": {"command": {"path": "old", "args": ["a"], "env": {"A": "b"}}, "settings": {}},
		"wiki": {"url": "https://a.example/mcp", "headers": {"X": "y"}},
		"extension": {"enabled": true, "settings": {"token": "t"}}, "off": {"source": "custom", "command": "x", "enabled": false}}}`,
		"notes:2 notes a\nolder:3 old a A=b[b]\nwiki:4 https://a.example/mcp X:y[y]"},
	// cline/cline: apps/vscode/src/services/mcp/schemas.ts
	{"cline", ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", `{"mcpServers": {
		"wiki": {"type": "streamableHttp", "url": "https://a.example/mcp", "disabled": false, "autoApprove": ["read"], "timeout": 90}}}`,
		"wiki:2 https://a.example/mcp +read"},
	{"cline", ".cline/data/settings/cline_mcp_settings.json", `{"mcpServers": {
		"notes": {"transport": {"type": "stdio", "command": "notes", "args": ["a"], "env": {"A": "b"}}, "autoApprove": ["read"]},
		"wiki": {"transport": {"type": "streamableHttp", "url": "https://a.example/mcp", "headers": {"X": "y"}}}}}`,
		"notes:2 notes a A=b[b] +read\nwiki:3 https://a.example/mcp X:y[y]"},
	// RooCodeInc/Roo-Code-Docs: docs/features/mcp/using-mcp-in-roo.mdx
	{"roo", ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json", `{"mcpServers": {
		"notes": {"command": "python", "cwd": "/srv", "env": {"K": "${env:KEY}"}, "alwaysAllow": ["a", "b"], "disabled": false},
		"wiki": {"type": "streamable-http", "url": "https://a.example/mcp", "headers": {"X": "y"}},
			"off": {"command": "x", "disabled": true}}}`,
		"notes:2 python K=k[${env:KEY}] +a +b\nwiki:3 https://a.example/mcp X:y[y]"},
	// continuedev/continue: docs/customize/deep-dives/mcp.mdx
	{"continue", ".continue/config.yaml", `name: Mine
schema: v1
mcpServers:
  - name: My notes
    command: npx
    args: ["-y", notes, 1.10]
    env:
      TOKEN: ${{ secrets.KEY }}
  - uses: owner/block
  - name: wiki
    type: streamable-http
    url: https://a.example/mcp
    requestOptions:
      headers: {X: "${{ secrets.ABSENT }}"}
`, `My notes:4 npx -y notes 1.10 TOKEN=k[${{ secrets.KEY }}]
wiki:10 https://a.example/mcp X:${{ secrets.ABSENT }}[${{ secrets.ABSENT }}] not_started`},
	// anomalyco/opencode: packages/web/src/content/docs/mcp-servers.mdx
	{"opencode", ".config/opencode/opencode.jsonc", `{"$schema": "https://opencode.ai/config.json", "mcp": {
		"notes": {"type": "local", "command": ["npx", "-y", "notes"], "enabled": true, "environment": {"A": "{env:KEY}"}, "timeout": 900,},
		"wiki": {"type": "remote", "url": "https://a.example", "oauth": false, "headers": {"Authorization": "Bearer {env:KEY}"}},
		"off": {"enabled": false}}}`,
		"notes:2 npx -y notes A=k[{env:KEY}]\nwiki:3 https://a.example Authorization:Bearer k[Bearer {env:KEY}]"},
	// That page does not show the second version's key.
	{"opencode", ".config/opencode/opencode.json", `{"mcp": {"servers": {"v2": {"type": "local", "command": ["x", "y"]}}}}`, "v2:1 x y"},
	// block/goose: crates/goose/src/agents/extension.rs, and the function substitute_env_vars
	{"goose", ".config/goose/config.yaml", `usual: &usual {enabled: true, type: stdio, cmd: other, description: null, timeout: 90}
extensions:
  own: {bundled: true, enabled: true, name: own, type: builtin}
  notes:
    <<: *usual
    cmd: npx
    args: [-y, $PORT]
    envs: {PORT: 8080}
    env_keys: [KEY]
  wiki: {type: streamable_http, uri: "https://a.example/$TEAM", envs: {TEAM: blue}, env_keys: [KEY], headers: {X: "${KEY}"}}
  undeclared: {type: streamable_http, uri: "https://a.example/${KEY}", enabled: true}
  unused: {type: stdio, cmd: x, enabled: false}
`, `notes:4 npx -y $PORT KEY=k[] PORT=8080[8080]
wiki:10 https://a.example/blue KEY=k[] TEAM=blue[blue] X:k[${KEY}]
undeclared:11 https://a.example/${KEY}`},
	// kiro.dev/docs/mcp/configuration
	{"kiro", ".kiro/settings/mcp.json", `{"mcpServers": {
		"notes": {"command": "uvx", "args": ["notes"], "env": {"K": "${KEY}"}, "disabled": false,
			"autoApprove": ["a"], "disabledTools": ["b"]}},
		"powers": {"mcpServers": {"wiki": {"url": "https://a.example"}}}}`, "notes:2 uvx notes K=k[${KEY}] +a\nwiki:4 https://a.example"},
	// aws/amazon-q-developer-cli: docs/agent-format.md
	{"amazon-q", ".aws/amazonq/cli-agents/dev.json", `{"name": "dev", "tools": ["@builtin", "@notes"],
		"mcpServers": {"notes": {"command": "notes", "args": [], "env": {"K": "${env:KEY}"},
			"timeout": 900}}}`, "notes:2 notes K=k[${env:KEY}]"},
	// github/docs: content/copilot/how-tos/copilot-cli/customize-copilot/add-mcp-servers.md
	{"copilot-cli", ".copilot/mcp-config.json", `{"mcpServers": {
		"notes": {"type": "local", "command": "npx", "args": ["notes@2"], "env": {}, "tools": ["*"]},
		"wiki": {"type": "http", "url": "https://a.example/mcp", "headers": {"X": "y"}, "tools": ["a"]}}}`,
		"notes:2 npx notes@2\nwiki:3 https://a.example/mcp X:y[y]"},
	// The rest follow the set-up guides of servers.
	{"antigravity", ".gemini/config/mcp_config.json", `{"mcpServers": {"wiki": {"serverUrl": "https://a.example"}}}`,
		"wiki:1 https://a.example"},
	{"amp", ".config/amp/settings.json", `{"amp.mcpServers": {"notes": {"command": "notes", "args": ["${KEY}"]}}}`, "notes:1 notes k"},
	{"factory", ".factory/mcp.json", `{"mcpServers": {"wiki": {"type": "http", "url": "https://a.example"}}}`, "wiki:1 https://a.example"},
	{"lm-studio", ".lmstudio/mcp.json", `{"mcpServers": {"notes": {"command": "notes"}}}`, "notes:1 notes"},
	{"trae", ".config/Trae/User/mcp.json", `{"mcpServers": {"notes": {"command": "notes"}}}`, "notes:1 notes"},
}

func TestEachClientsDocumentedConfigIsFoundAndCanBeNamed(t *testing.T) {
	untested := discover.ClientIDs()
	for _, test := range documented {
		untested = slices.DeleteFunc(untested, func(id string) bool { return id == test.client })
		m := machine(t, "linux", files{"KEY": "k"}, files{"home/" + test.path: test.config})
		found := find(t, m)
		if got := summary(m, found); got != test.want || !slices.Equal(found[0].Clients, []string{test.client}) {
			t.Errorf("%s: found\n%s\nwant\n%s", test.client, got, test.want)
		}
		configs, err := discover.ReadNamed(m, []string{filepath.Join(m.Home, test.path)})
		if err != nil {
			t.Fatal(err)
		}
		if named, _ := configs.Resolve(discover.Trust{}, nil); summary(m, named) != test.want {
			t.Errorf("%s: named\n%s\nwant\n%s", test.client, summary(m, named), test.want)
		}
	}
	if len(untested) > 0 {
		t.Errorf("add a documented config for %q", untested)
	}
}

// anthropics/claude-code: plugins/plugin-dev/skills/mcp-integration/SKILL.md; code.claude.com/docs/en/plugins-reference
func TestADocumentedPlugin(t *testing.T) {
	const root = "home/.claude/plugins/cache/market/p/1/"
	m := machine(t, "linux", nil, files{
		"home/.claude/settings.json": `{"enabledPlugins": {"p@market": true}, ` +
			`"pluginConfigs": {"p@market": {"options": {"team": "blue"}}}}`,
		"repo/.claude/settings.json": `{"pluginConfigs": {"p@market": {"options": {"team": "red"}}}}`,
		root + ".mcp.json":           `{"notes": {"command": "notes", "args": ["${user_config.team}", "${user_config.size}"]}}`,
		root + ".claude-plugin/plugin.json": `{"name": "p", ` +
			`"mcpServers": {"wiki": {"type": "http", "url": "https://a.example/${user_config.pass}"}},
			"userConfig": {"team": {"type": "string"}, "size": {"type": "number", "default": 3},
				"pass": {"sensitive": true, "required": true}}}`,
	})
	found := find(t, m)
	got := summary(m, found)
	if got != "plugin:p:notes:1 notes blue 3\nplugin:p:wiki:1 https://a.example/${user_config.pass} not_started" ||
		!strings.Contains(found[1].Reason, "only Claude Code knows") {
		t.Error(got, found[1].Reason)
	}
}

func TestExtensionsWithoutAFullCommand(t *testing.T) {
	const folder = "home/.config/Claude/Claude Extensions/"
	found, skipped := discover.Find(machine(t, "linux", nil, files{
		folder + "binary/manifest.json": `{"server": {"type": "binary", "mcp_config": {"command": "bin/notes"}}}`,
		folder + "uv/manifest.json":     `{"server": {"type": "uv", "entry_point": "main.py"}}`,
	}), nil).Resolve(discover.Trust{}, nil)
	if len(found) != 1 || filepath.Base(found[0].Launch.Dir) != "binary" || len(skipped) != 1 || skipped[0].Name != "uv" {
		t.Errorf("got %+v, and skipped %+v", found, skipped)
	}
}

func TestGeminiExpandsPercentsOnWindows(t *testing.T) {
	m := machine(t, "windows", files{"KEY": "k"},
		files{"home/.gemini/settings.json": `{"mcpServers": {"s": {"command": "x", "env": {"A": "%KEY%"}}}}`})
	if got := *find(t, m)[0].Launch.Env["A"]; got != "k" {
		t.Error(got)
	}
}
