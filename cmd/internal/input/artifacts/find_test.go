package artifacts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestEveryPlaceStartsInAKnownFolder(t *testing.T) {
	for _, c := range clients {
		if !strings.Contains(strings.Join(discover.ClientIDs(), " "), c.id) {
			t.Errorf("discovery knows no client %s", c.id)
		}
		for _, p := range c.places {
			if name, _ := splitPlace(p.path); labels[name] == "" && name != "{project}" && name != "{above}" && name != "{below}" {
				t.Errorf("%s has no label", p.path)
			}
		}
	}
}

func TestScopesAndKeys(t *testing.T) {
	root := files{
		"etc/claude-code/CLAUDE.md": "a", "home/.claude/CLAUDE.md": "b", "home/CLAUDE.md": "c", "home/src/CLAUDE.md": "d",
		"home/src/app/.git/HEAD": "", "home/src/app/CLAUDE.local.md": "e", "home/src/app/web/CLAUDE.md": "f",
		"home/src/app/web/ui/CLAUDE.md": "g", "home/src/app/web/node_modules/x/CLAUDE.md": "h",
	}.write(t)
	expect(t, findIn(root, "home/src/app/web"), keys,
		"~/.claude/CLAUDE.md | instructions:~/.claude/CLAUDE.md, user", "~/CLAUDE.md | instructions:~/CLAUDE.md, user",
		"/etc/claude-code/CLAUDE.md | instructions:/etc/claude-code/CLAUDE.md, managed",
		"../CLAUDE.md | instructions:../CLAUDE.md, project",
		"web/CLAUDE.md | instructions:web/CLAUDE.md, project", "web/ui/CLAUDE.md | instructions:web/ui/CLAUDE.md, project",
		"CLAUDE.local.md | instructions:CLAUDE.local.md, local")
	expect(t, findIn(root, "home"), uses,
		"~/.claude/CLAUDE.md | claude-code always", "~/CLAUDE.md | claude-code always", "/etc/claude-code/CLAUDE.md | claude-code always")
}

func TestOneArtifactForAllClients(t *testing.T) {
	tree := files{
		"home/.codex/config.toml": "", "home/.agents/skills/pdf/SKILL.md": skillText("pdf"),
		"home/.claude/skills/pdf": "-> ../../.agents/skills/pdf",
		"app/AGENTS.md":           "Be brief.", "app/CLAUDE.md": "-> AGENTS.md",
	}
	expect(t, tree.find(t), uses, "AGENTS.md | claude-code always, codex always", "pdf | claude-code listed, codex listed")
	expect(t, tree.find(t, "claude-code"), keys, "AGENTS.md | instructions:AGENTS.md, project", "pdf | skill:~/.agents/skills/pdf, user")
	expect(t, tree.find(t, "gemini-cli"), uses, "pdf | gemini-cli listed")
}

func TestClaudeCodeReadsAgentsFileOnlyWithoutItsOwn(t *testing.T) {
	tree := files{"home/.claude/CLAUDE.md": "a", "app/AGENTS.md": "b"}
	expect(t, tree.find(t, "claude-code"), uses, "~/.claude/CLAUDE.md | claude-code always", "AGENTS.md | claude-code always")
	tree["app/CLAUDE.local.md"] = "c"
	expect(t, tree.find(t, "claude-code"), uses, "~/.claude/CLAUDE.md | claude-code always", "CLAUDE.local.md | claude-code always")
}

func TestAProjectIsListedWithoutItsClient(t *testing.T) {
	expect(t, files{
		"app/AGENTS.md": "a", "app/GEMINI.md": "b", "app/.github/copilot-instructions.md": "c",
		"app/.agents/skills/pdf/SKILL.md":     skillText("pdf"),
		"home/.agents/skills/unused/SKILL.md": skillText("unused"),
	}.find(t), uses,
		".github/copilot-instructions.md | vscode always", "AGENTS.md | codex always",
		"GEMINI.md | gemini-cli always", "pdf | codex listed")
}

func TestRulesLoadByTheirTriggers(t *testing.T) {
	expect(t, files{
		"app/.claude/rules/all.md": "a", "app/.claude/rules/go/some.md": "---\npaths: ['*.go']\n---\nb",
		"app/.cursor/rules/always.mdc": "---\nalwaysApply: true\n---\n", "app/.cursor/rules/glob.mdc": "---\nglobs: *.ts,*.tsx\n---\n",
		"app/.cursor/rules/asked.mdc": "---\ndescription: Tests\n---\n", "app/.cursor/rules/plain.md": "c",
		"app/.github/instructions/a.instructions.md": "---\napplyTo: '**'\n---\n",
		"app/.windsurf/rules/a.md":                   "---\ntrigger: manual\n---\n",
	}.find(t), uses,
		".claude/rules/all.md | claude-code always", ".claude/rules/go/some.md | claude-code on_demand",
		".cursor/rules/always.mdc | cursor always",
		".cursor/rules/asked.mdc | cursor listed", ".cursor/rules/glob.mdc | cursor on_demand",
		".cursor/rules/plain.md | cursor never invalid",
		".github/instructions/a.instructions.md | vscode always", ".windsurf/rules/a.md | windsurf on_demand")
}

func TestWhatIsPassedOverStaysListed(t *testing.T) {
	expect(t, files{
		"home/.claude/skills/pdf/SKILL.md": skillText("pdf"), "app/.claude/skills/pdf/SKILL.md": skillText("pdf"),
		"home/.claude/agents/critic.md": skillText("critic"), "app/.claude/agents/critic.md": skillText("critic"),
		"home/.claude/CLAUDE.md":           "a",
		"home/.claude/settings.json":       `{"hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}}`,
		"app/.claude/settings.json":        `{"disableAllHooks": true, "claudeMdExcludes": ["**/CLAUDE.md"]}`,
		"app/.agents/skills/bare/SKILL.md": "No front matter.", "app/AGENTS.md": "b", "app/AGENTS.override.md": "c",
	}.find(t, "claude-code", "codex"), uses,
		"~/.claude/CLAUDE.md | claude-code never switched_off",
		"AGENTS.md | claude-code always, codex never shadowed instructions:AGENTS.override.md", "AGENTS.override.md | codex always",
		"pdf | claude-code listed", "bare | codex never invalid",
		"pdf@.claude/skills/pdf | claude-code never shadowed skill:~/.claude/skills/pdf",
		"critic | claude-code never shadowed subagent:.claude/agents/critic.md", "critic@.claude/agents/critic.md | claude-code listed",
		"~/.claude/settings.json#Stop | claude-code never switched_off", ".claude/settings.json#permissions | claude-code no_text")
}

func TestSettingsAddPlaces(t *testing.T) {
	found := files{
		"app/.gemini/settings.json": `{"context": {"fileName": ["RULES.md", "notes.txt"]}}`,
		"app/RULES.md":              "a", "home/.gemini/notes.txt": "PRIVATE",
		"app/opencode.json": `{"instructions": ["docs/*.md", "https://example.com/a.md", "~/.gemini/notes.txt"]}`, "app/docs/style.md": "b",
	}.find(t)
	expect(t, found, uses, "RULES.md | gemini-cli always", "docs/style.md | opencode always",
		"opencode.json#instructions | opencode always")
	if imports := found[2].Imports; len(imports) != 2 || !imports[0].Remote || !imports[1].Outside {
		t.Errorf("imports: %+v", imports)
	}
	expectNothingPrivate(t, found)
}

func TestInstalledPlugins(t *testing.T) {
	const on, off = "home/.claude/plugins/cache/shop/kit/1.2.0/", "home/.claude/plugins/cache/shop/old/1.0.0/"
	found := files{
		"home/.claude/settings.json":      `{"enabledPlugins": {"kit@shop": true, "old@shop": false}}`,
		on + ".claude-plugin/plugin.json": `{"name": "kit", "commands": "./extra"}`,
		on + "extra/ship.md":              "Ship.", on + "bin/tool": "#!/bin/sh",
		on + "skills/pdf/SKILL.md": skillText("pdf"), on + "go.sh": "ls", on + ".lsp.json": `{"go": {"command": "gopls"}}`,
		on + "hooks/hooks.json":            `{"hooks": {"Stop": [{"hooks": [{"command": "${CLAUDE_PLUGIN_ROOT}/go.sh"}]}]}}`,
		off + ".claude-plugin/plugin.json": `{"name": "old"}`, off + "skills/pdf/SKILL.md": skillText("pdf"),
	}.find(t)
	expect(t, found, keys, "kit:pdf | skill:plugin:kit@shop/skills/pdf, user", "kit:ship | command:plugin:kit@shop/extra/ship.md, user",
		"plugin:kit@shop/hooks/hooks.json#Stop | hook:plugin:kit@shop/hooks/hooks.json#Stop, user",
		"kit | plugin:kit@shop, user", "old | plugin:old@shop, user")
	expect(t, found[2:4], held, "plugin:kit@shop/hooks/hooks.json#Stop | hooks.json main text, ../go.sh run text",
		"kit | .claude-plugin/plugin.json main text, .lsp.json beside text, bin/tool beside text")
	expect(t, found[3:], scripts, "kit | 1 setting shell gopls")
	expect(t, found[4:], uses, "old | claude-code never switched_off")
	if found[0].Plugin != "kit" {
		t.Errorf("the skill's plugin is %q", found[0].Plugin)
	}
}

func TestNamedFolders(t *testing.T) {
	root := files{
		"one/SKILL.md": skillText("pdf"), "one/scripts/run.py": "pass", "many/a/b/pdf/SKILL.md": skillText("pdf"), "many/AGENTS.md": "a",
		"many/a/critic.agent.md":               "b",
		"shop/.claude-plugin/marketplace.json": `{"plugins": [{"name": "kit", "source": "./p/kit"}, {"name": "out", "source": "../one"}]}`,
		"shop/p/kit/commands/ship.md":          "Ship.", "shop/p/kit/.mcp.json": `{"mcpServers": {"s": {"command": "serve"}}}`,
		"empty/README.md": "",
	}.write(t)
	for folder, want := range map[string][]string{
		"one":  {"pdf | skill:pdf, named"},
		"many": {"AGENTS.md | instructions:AGENTS.md, named", "pdf | skill:a/b/pdf, named", "critic | subagent:a/critic.agent.md, named"},
		"shop": {
			"kit:ship | command:p/kit/commands/ship.md, named",
			".claude-plugin/marketplace.json | plugin:.claude-plugin/marketplace.json, named",
			"kit | plugin:p/kit, named",
		},
	} {
		t.Chdir(root)
		found, err := InFolder(folder)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, found, keys, want...)
		if folder == "shop" {
			expect(t, found, scripts, "kit | 1 setting shell serve")
		}
	}
	for _, folder := range []string{"empty", "absent", "one/SKILL.md"} {
		if _, err := InFolder(folder); err == nil || !strings.HasPrefix(err.Error(), folder) {
			t.Errorf("%s: %v", folder, err)
		}
	}
}

func BenchmarkFiveHundredSkills(b *testing.B) {
	tree := files{"app/.git/HEAD": "", "home/.cursor/mcp.json": "{}"}
	for i := range 500 {
		name := fmt.Sprint("s", i)
		tree["home/.claude/skills/"+name+"/SKILL.md"] = skillText(name) + strings.Repeat("Do the next step with care.\n", 150)
		tree["home/.claude/skills/"+name+"/scripts/run.sh"] = "ls\n"
	}
	root := tree.write(b)
	for b.Loop() {
		if found := findIn(root, "app"); len(found) != 500 {
			b.Fatal(len(found))
		}
	}
}
