package discover_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

var trusted = discover.Trust{Directory: true}

// loaded gives NAME=COMMAND and the arguments of each server, sorted, with a ! before one that is held back.
func loaded(t *testing.T, m discover.Machine, trust discover.Trust, clients ...string) string {
	t.Helper()
	configs := discover.Find(m, clients)
	found, _ := configs.Resolve(trust, nil)
	if len(configs.Errors) > 0 {
		t.Error(configs.Errors)
	}
	var words []string
	for _, s := range discover.Merge(found) {
		command := strings.Join(append([]string{s.Launch.Command}, s.Launch.Args...), ",")
		words = append(words, map[bool]string{true: "!"}[s.Untrusted]+s.Name+"="+command)
	}
	slices.Sort(words)
	return fromRoot(m, strings.Join(words, " "))
}

func fromRoot(m discover.Machine, text string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), m.Root, "")
}

func TestPlugins(t *testing.T) {
	const (
		claude, codexCache, copilot = "home/.claude/plugins/", "home/.codex/plugins/cache/shop/", "home/.copilot/installed-plugins/"
		gemini, manifest            = "home/.gemini/extensions/", "/.claude-plugin/plugin.json"
	)
	for name, test := range map[string]struct {
		files            files
		plugins, servers string
	}{
		"Claude Code's marketplaces": {files{
			claude + "known_marketplaces.json": `{"dev": {"source": {"source": "directory"}, "installLocation": "ROOT/dev"},
				"shop": {"source": {"source": "github"}, "installLocation": "ROOT/shop"}}`,
			claude + "installed_plugins.json": `{"plugins": {"kept@gone": [{"installPath": "ROOT/` + claude + `cache/gone/kept/1",
				"entryDeclarations": ` + mcpServers("s=record") + `}]}}`,
			"home/.claude/settings.json": `{"enabledPlugins": {"live@dev": true, "db@shop": true, "kept@gone": true}}`,
			"dev/.claude-plugin/marketplace.json": `{"plugins": [{"name": "live", "source": "./live"}, ` +
				`{"name": "offered", "source": "./live"}]}`,
			"shop/.claude-plugin/marketplace.json": `{"plugins": [{"name": "db", "source": "./db", ` +
				`"mcpServers": ` + servers("s=entry") + `}]}`,
			"dev/live/.mcp.json": servers("s=source"), claude + "cache/dev/live/1/.mcp.json": servers("s=copy"),
			claude + "cache/shop/db/1/.mcp.json": servers("s=file"), claude + "cache/gone/kept/1/README.md": "",
			claude + "cache/shop/prose/1" + manifest: "{}",
		}, "db@shop kept@gone live@dev prose@shop(off)", "plugin:db:s=entry plugin:kept:s=record plugin:live:s=source"},
		"skills folders": {files{
			"home/.claude/skills/a" + manifest:       `{"name": "kit", "mcpServers": ` + servers("s=user") + "}",
			"home/.claude/skills/plain/SKILL.md":     "",
			"repo/sub/.claude/skills/kit" + manifest: mcpServers("s=project"), "repo/.claude/skills/far" + manifest: mcpServers("s=far"),
		}, "kit@skills-dir kit@skills-dir(project)", "!plugin:kit:s@project=project plugin:kit:s=user"},
		"a project switches plugins on in the list, but starts and hides none": {files{
			"home/.claude/settings.json":     `{"enabledPlugins": {"a@m": true}}`,
			"repo/.claude/settings.json":     `{"enabledPlugins": {"a@m": false, "b@m": true}}`,
			claude + "cache/m/a/1/.mcp.json": servers("s=a"), claude + "cache/m/b/1/.mcp.json": servers("s=b"),
			"home/.codex/config.toml": `[plugins."c@shop"]`, "repo/.codex/config.toml": "[plugins.'c@shop']\nenabled = false",
			codexCache + "c/1/.mcp.json": mcpServers("c=c"),
		}, "a@m b@m c@shop", "c=c plugin:a:s=a"},
		"a managed list of servers leaves the plugins listed": {files{
			"etc/claude-code/managed-mcp.json": mcpServers("m=1"), "home/.claude/skills/a" + manifest: mcpServers("s=0"),
		}, "a@skills-dir", "m=1"},
		"Codex": {files{
			"home/.codex/config.toml": "plugins = {'on@shop' = {enabled = true}, 'off@shop' = {enabled = false}}\n" +
				codex("mine", "user"),
			codexCache + "on/1/.codex-plugin/plugin.json": `{"mcpServers": "./servers.json"}`,
			codexCache + "on/1/servers.json": `{"mcpServers": {"a": {"command": "${PLUGIN_\u0052OOT}"},
				"mine": {"command": "x", "args": ["y"]}}}`,
			codexCache + "off/1/.mcp.json": mcpServers("a=0"), codexCache + "unlisted/1/.mcp.json": mcpServers("b=0"),
		}, "off@shop(off) on@shop unlisted@shop(off)", "a=${PLUGIN_ROOT} mine=user"},
		"Gemini CLI": {files{
			gemini + "on/gemini-extension.json": `{"settings": [{"envVar": "A"}], "mcpServers": ` + servers("a=$A$B") + "}",
			gemini + "on/.env":                  "A=north\nB=undeclared", gemini + "off/gemini-extension.json": mcpServers("a=0"),
			gemini + "link/.gemini-extension-install.json": `{"type": "link", "source": "ROOT/src"}`,
			"src/gemini-extension.json":                    `{"name": "linked", "mcpServers": ` + servers("b=${extensionPath}") + "}",
			gemini + "extension-enablement.json": `{"off": {"overrides": ["ROOT/*", "!ROOT/repo/sub/"]},
				"on": {"overrides": ["!ROOT/repo/", "!ROOT/re/*"]},
				"linked": {"overrides": ["!ROOT/*", "ROOT/repo/sub/*"]}}`,
		}, "linked off(off) on", "a=north$B b=src"},
		"Copilot CLI": {files{
			"home/.copilot/config.json": `// Managed by the CLI.
				{"installedPlugins": [{"name": "a", "marketplace": "", "enabled": true,
					"cache_path": "ROOT/` + copilot + `_direct/owner--a"},
				{"name": "b", "marketplace": "m", "enabled": false}, {"name": "c", "marketplace": "m", "enabled": true}]}`,
			"home/.copilot/settings.json": `{"enabledPlugins": {"c@m": false, "d@dev": true},
				"extraKnownMarketplaces": {"dev": {"source": {"source": "directory", "path": "ROOT/dev"}}}}`,
			copilot + "_direct/owner--a/.mcp.json": mcpServers("a=1"), copilot + "m/b/.mcp.json": mcpServers("b=0"),
			copilot + "m/c/plugin.json":           "{}",
			"dev/.github/plugin/marketplace.json": `{"plugins": [{"name": "d", "source": "./d"}]}`,
			"dev/d/plugin.json":                   `{"mcpServers": {"d": {"command": "${PLUGIN_\u0052OOT}"}}}`,
		}, "a@_direct b@m(off) c@m(off) d@dev", "a=1 d=dev/d"},
		"Cursor": {files{
			"home/.cursor/plugins/local/a/mcp.json":                         mcpServers("a=1"),
			"home/.cursor/plugins/cache/m/b/0f3/.cursor-plugin/plugin.json": "{}",
		}, "a@local b@m", "a=1"},
	} {
		m := machine(t, "linux", nil, test.files)
		var got []string
		for _, p := range discover.Find(m, nil).Plugins() {
			got = append(got, p.ID+map[bool]string{true: "(off)"}[p.Off != ""]+map[string]string{"project": "(project)"}[p.Scope])
		}
		if slices.Sort(got); strings.Join(got, " ") != test.plugins {
			t.Errorf("%s: got the plugins %q, want %q", name, got, test.plugins)
		}
		if got := loaded(t, m, discover.Trust{}); got != test.servers {
			t.Errorf("%s: got %q, want %q", name, got, test.servers)
		}
	}
}

func TestAProjectsPluginReadsNoFileOutsideItself(t *testing.T) {
	configs := discover.Find(machine(t, "linux", nil, files{
		"repo/sub/.claude/skills/a/.claude-plugin/plugin.json": `{"mcpServers": "../../../../../other.json"}`,
		"other.json": mcpServers("a=1"),
	}), nil)
	if found, _ := configs.Resolve(trusted, nil); len(found) > 0 || !strings.Contains(fmt.Sprint(configs.Errors), "outside the plugin") {
		t.Error(found, configs.Errors)
	}
}
