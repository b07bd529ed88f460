package discover_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

type files = map[string]string

// summary gives a line for each server: its place, its launch, and in brackets each value as written.
func summary(m discover.Machine, servers []*discover.Server) string {
	var lines []string
	for _, s := range servers {
		words := append([]string{fmt.Sprintf("%s:%d", s.Name, s.Config.Line), s.Launch.Command + s.Launch.URL}, s.Launch.Args...)
		for _, name := range slices.Sorted(maps.Keys(s.Launch.Env)) {
			words = append(words, name+"="+*s.Launch.Env[name]+"["+s.Written[0].Env[name]+"]")
		}
		for _, name := range slices.Sorted(maps.Keys(s.Launch.Headers)) {
			words = append(words, name+":"+s.Launch.Headers[name]+"["+s.Written[0].Headers[name]+"]")
		}
		for _, tool := range s.Config.AutoApprove {
			words = append(words, "+"+tool)
		}
		lines = append(lines, strings.TrimSpace(strings.Join(append(words, s.Status), " ")))
	}
	return strings.ReplaceAll(filepath.ToSlash(strings.Join(lines, "\n")), filepath.ToSlash(m.Home), "~")
}

func codex(name, command string) string {
	return fmt.Sprintf("[mcp_servers.%s]\ncommand = %q\n", name, command)
}

func openCode(name, command string) string {
	return fmt.Sprintf(`{"mcp": {%q: {"type": "local", "command": [%q]}}}`, name, command)
}

func TestLayersSwitchesAndSystems(t *testing.T) {
	const cache, desktop = "home/.claude/plugins/cache/market/", "home/Library/Application Support/Claude/Claude Extensions"
	// The escape keeps the helper from taking the end of the variable for its folder.
	const pluginServers = `{"a": {"command": "${CLAUDE_PLUGIN_\u0052OOT}"}, "b": {"command": "same"}}`
	extension := `{"server": {"mcp_config": {"command": "x", "args": ["${__dirname}", "${user_config.key}"]}}, ` +
		`"user_config": {"key": {"sensitive": true}}}`
	for name, test := range map[string]struct {
		system     string
		env, files files
		want       string
	}{
		"Codex": {"linux", files{"CODEX_HOME": "ROOT/codex"}, files{
			"repo/.codex/config.toml": codex("a", "project"), "codex/config.toml": codex("a", "user") + codex("b", "user"),
			"etc/codex/config.toml": codex("b", "system") + codex("c", "system"),
		}, "a=project b=user c=system"},
		"Gemini CLI": {"darwin", files{"GEMINI_CLI_HOME": "ROOT/g"}, files{
			"Library/Application Support/GeminiCli/settings.json": mcpServers("a=system"),
			"repo/.gemini/settings.json": `{"mcp": {"excluded": ["x"]}, "mcpServers": ` +
				servers("a=project", "b=project") + "}",
			"g/.gemini/settings.json":                      mcpServers("b=user", "c=user", "x=0", "Y=0"),
			"g/.gemini/mcp-server-enablement.json":         `{"y": {"enabled": false}}`,
			"g/.gemini/extensions/e/gemini-extension.json": mcpServers("c=extension", "d=${extensionPath}"),
		}, "a=system b=project c=user d=e"},
		"Windows": {"windows", nil, files{
			"home/AppData/Roaming/Zed/settings.json":              `{"context_servers": ` + servers("a=1") + "}",
			"home/AppData/Roaming/Block/goose/config/config.yaml": "extensions: {b: {type: stdio, cmd: two}}",
			"home/.config/opencode/opencode.json":                 openCode("c", "3"),
			"home/.cline/data/settings/cline_mcp_settings.json":   mcpServers("d=4"),
		}, "a=1 b=two c=3 d=4"},
		"the nearest folder wins": {"linux", files{"OPENCODE_CONFIG": "ROOT/custom.json"}, files{
			"repo/opencode.jsonc": openCode("a", "far"), "repo/sub/opencode.json": openCode("a", "near"),
			"custom.json": openCode("b", "custom"), "home/.config/opencode/opencode.json": openCode("b", "global"),
			"home/.copilot/mcp-config.json": mcpServers("c=user"), "repo/.mcp.json": servers("c=root"),
			"repo/sub/.github/mcp.json": servers("c=sub"),
		}, "a=near b=custom c=sub"},
		"OpenCode's other folders": {"linux", files{"OPENCODE_CONFIG_DIR": "ROOT/custom"}, files{
			"etc/opencode/opencode.json": openCode("a", "managed"), "repo/opencode.json": openCode("a", "project"),
			"custom/opencode.json": openCode("b", "custom"), "repo/sub/opencode.jsonc": openCode("b", "project"),
			"repo/sub/.opencode/opencode.json": openCode("c", "folder"), "repo/sub/opencode.json": openCode("c", "plain"),
			"home/.config/opencode/config.json": openCode("d", "global"), "home/.opencode/opencode.json": openCode("e", "home"),
		}, "a=managed b=custom c=folder d=global e=home"},
		"ProgramData": {"windows", files{"ProgramData": "ROOT/data"}, files{
			"data/OpenAI/Codex/config.toml": codex("a", "1"), "data/opencode/opencode.json": openCode("b", "2"),
		}, "a=1 b=2"},
		"Devin": {"darwin", files{"XDG_CONFIG_HOME": "ROOT/xdg"}, files{"xdg/devin/mcp_config.json": mcpServers("a=1")}, "a=1"},
		"a later client does not change a qualifier": {"linux", nil, files{
			"home/.claude.json": mcpServers("a=1"), "home/.cursor/mcp.json": mcpServers("a=2"), "home/.codex/config.toml": codex("a", "2"),
		}, "a@claude-code=1 a@cursor=2"},
		"plugins": {"linux", nil, files{
			"home/.claude.json":          mcpServers("mine=same"),
			"home/.claude/settings.json": `{"enabledPlugins": {"p@market": true, "q@market": true, "off@market": false}}`,
			"home/.claude/plugins/installed_plugins.json": `{"version": 2, ` +
				`"plugins": {"p@market": [{"installPath": "ROOT/` + cache + `p/1.0"}]}}`,
			cache + "p/1.0/.mcp.json": pluginServers, cache + "p/2.0/.mcp.json": servers("stale=0"),
			cache + "q/1/.claude-plugin/plugin.json": `{"mcpServers": ["./more.json", ` + servers("c=inline") + "]}",
			cache + "q/1/more.json":                  mcpServers("d=${CLAUDE_PLUGIN_DATA}"), cache + "off/1/.mcp.json": servers("e=0"),
		}, "mine=same plugin:p:a=1.0 plugin:q:c=inline plugin:q:d=q-market"},
		"extensions": {"darwin", nil, files{
			desktop + "/on/manifest.json": extension, desktop + " Settings/on.json": `{"isEnabled": true, "userConfig": {"key": "plain"}}`,
			desktop + "/off/manifest.json": extension, desktop + " Settings/off.json": `{"isEnabled": false}`,
			desktop + "/locked/manifest.json": extension, desktop + " Settings/locked.json": `{"userConfig": {"key": "__encrypted__:abc"}}`,
		}, "locked=xnot_started on=x"},
	} {
		var got []string
		for _, server := range find(t, machine(t, test.system, test.env, test.files)) {
			got = append(got, server.Name+"="+filepath.Base(server.Launch.Command)+server.Status)
		}
		if slices.Sort(got); strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestTheSharedProjectFileCountsForCopilotOnlyWhereItIsUsed(t *testing.T) {
	shared := mcpServers("a=1")
	without := machine(t, "linux", nil, files{"repo/.mcp.json": shared})
	with := machine(t, "linux", nil, files{"repo/.mcp.json": shared, "home/.copilot/config.json": "{}"})
	askedFor, _ := discover.Find(without, []string{"copilot-cli"}).Resolve(discover.Trust{}, nil)
	got := fmt.Sprint(find(t, without)[0].Clients, find(t, with)[0].Clients, askedFor[0].Clients,
		discover.Find(with, nil).ProjectFiles()[0].Actions)
	if got != "[claude-code] [claude-code copilot-cli] [copilot-cli] [a: 1]" {
		t.Error(got)
	}
}

func TestAnUntrustedProjectGetsNoVariableAndHidesNoServer(t *testing.T) {
	configs := discover.Find(machine(t, "linux", files{"KEY": "hunter2", "PWD": "ROOT/repo/sub"}, files{
		"repo/.codex/config.toml":          "[mcp_servers.a]\nurl = 'https://a.example'\nbearer_token_env_var = 'KEY'",
		"repo/opencode.json":               openCode("b", "{env:KEY}"),
		"repo/.continue/mcpServers/c.yaml": "mcpServers: [{name: c, command: '${{ secrets.KEY }}'}]",
		"repo/.gemini/settings.json":       `{"mcp": {"excluded": ["mine"]}}`,
		"home/.gemini/settings.json":       mcpServers("mine=x", "here=$PWD/run"),
	}), nil)
	found, _ := configs.Resolve(discover.Trust{}, nil)
	for _, server := range found {
		if server.Untrusted == (server.Name == "mine") || strings.Contains(fmt.Sprint(server.Launch), "hunter2") {
			t.Errorf("got %+v", server)
		}
	}
	if action := configs.ProjectFiles()[0].Actions[0]; len(found) != 5 || action != `a: https://a.example "Authorization: Bearer ${KEY}"` {
		t.Errorf("got %d servers, and the prompt %s", len(found), action)
	}
}

func TestBrokenFilesAreNamedAndNeverQuoted(t *testing.T) {
	aliases, merges := "a0: &a0 [hunter2]\n", "a0: &a0 {}\n"
	for i := 1; i < 50; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		merges += fmt.Sprintf("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
	}
	for _, test := range [][3]string{
		{"c.toml", "[mcp_servers.a]\nkey = hunter2", "c.toml:2:7: invalid TOML"},
		{"c.toml", "hunter2 = 1\nhunter2 = 2", "invalid TOML"},
		{"c.toml", "a = " + strings.Repeat("[", 200) + strings.Repeat("]", 200), "limit of 128"},
		{"c.toml", "a = " + strings.Repeat("[", 20_000_000), "c.toml"},
		{"c.yaml", "a: 1\nb: hunter2: c", "c.yaml:2: invalid YAML"},
		{"c.yaml", "a: *hunter2", "invalid YAML"},
		{"c.yaml", "a: &a [*a]", "limit of 128"},
		{"c.yaml", aliases, "aliases expand past"},
		{"c.yaml", merges, "aliases expand past"},
		{"c.yaml", "hunter2", "a config is an object"},
		{"c.yaml", "mcpServers:\n  - command: hunter2", `c.yaml:2: this server has no "name"`},
	} {
		m := machine(t, "linux", nil, files{"home/" + test[0]: test[1]})
		_, err := discover.ReadNamed(m, []string{filepath.Join(m.Home, test[0])})
		if err == nil || !strings.Contains(err.Error(), test[2]) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want %q", test[1], err, test[2])
		}
	}
}
