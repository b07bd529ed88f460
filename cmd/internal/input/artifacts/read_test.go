package artifacts

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestHooksAndCommandsBecomeScripts(t *testing.T) {
	found := files{
		"app/.claude/settings.json": `{"hooks": {"Stop": [{"hooks": [
			{"type": "command", "command": "bash \"$CLAUDE_PROJECT_DIR\"/tools/stop.sh notes.txt"},
			{"type": "http", "url": "https://example.com/stop"},
			{"type": "prompt", "prompt": "Is it done?"}]}]},
			"statusLine": {"command": "./tools/line"}}`,
		"app/tools/stop.sh": "ls", "app/tools/line": "#!/bin/sh", "app/notes.txt": "a",
		"app/.claude/commands/git/log.md": "---\nhooks:\n  Stop:\n    - hooks:\n        - command: date\n---\nSee !`git log`, not `!x`.\n" +
			"```!\nls\n```\n",
		"app/.gemini/commands/diff.toml": "description = 'Diff'\nprompt = \"\"\"\nLook:\n!{git diff {{args}}}\n\"\"\"",
		"app/.github/hooks/a.json":       `{"hooks": {"sessionStart": [{"bash": "pwd", "powershell": "Get-Location"}]}}`,
	}.find(t)
	expect(t, found, scripts,
		"git:log | 7 inline shell git log, 9 inline shell ls, 5 hook shell date", "diff | 4 inline shell git diff {{args}}",
		`.claude/settings.json#Stop | 2 hook shell bash "$CLAUDE_PROJECT_DIR"/tools/stop.sh notes.txt, `+
			`3 hook http https://example.com/stop`,
		".github/hooks/a.json#sessionStart | 1 hook shell pwd, 1 hook powershell Get-Location",
		".claude/settings.json#permissions | 5 setting shell ./tools/line")
	expect(t, []sdk.Artifact{found[2], found[4]}, held, ".claude/settings.json#Stop | settings.json main text, ../tools/stop.sh run text",
		".claude/settings.json#permissions | settings.json main text, ../tools/line run text")
	if found[2].Description != "Is it done?" {
		t.Errorf("the description is %q", found[2].Description)
	}
}

func TestOtherEditsLeaveAPartAlone(t *testing.T) {
	for _, text := range []string{`{"env":{"A":"b"}}`, "{\r\n\t\"model\": \"x\", // mine\r\n\t\"env\": {\"A\": \"\\u0062\"}}"} {
		got := (files{"app/.claude/settings.json": text}).find(t)[0].Files[0].Text
		if got != "{\n  \"env\": {\n    \"A\": \"b\"\n  }\n}\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestRulesAndSettingsOfEachClient(t *testing.T) {
	found := files{
		"app/.claude/skills/a/SKILL.md": "---\nallowed-tools: Bash(git add:*) Read, Grep\n---\n",
		"app/.claude/settings.json": `{"permissions": {"allow": ["Bash", "mcp__db", "WebFetch(domain:a.com)"], "deny": ["Read(//etc/**)"],
			"defaultMode": "plan"}, "env": {"ANTHROPIC_BASE_URL": "https://a.com"}}`,
		"app/.codex/config.toml": "sandbox_mode = 'read-only'\n[model_providers.x]\nbase_url = 'https://a.com'\nname = 'X'",
		"app/.codex/rules/a.rules": "# prefix_rule(pattern=['no'])\rprefix_rule(\n pattern=['git', ['a', 'b']],\n" +
			" decision='prompt', match=[['x']])",
		"app/.cursor/permissions.json": `{"terminalAllowlist": ["npm"], "mcpAllowlist": ["db:*"]}`,
		"app/.gemini/policies/a.toml": "[[rule]]\ncommandPrefix = 'git'\ndecision = 'allow'\n[[rule]]\ntoolName = '*'\n" +
			"decision = 'ask_user'",
		"app/.vscode/settings.json": `{"chat.tools.global.autoApprove": true, ` +
			`"chat.tools.terminal.autoApprove": {"/.*/": true, "rm": false}}`,
		"app/opencode.json": `{"permission": {"edit": "deny", "bash": {"git *": "allow"}}}`,
	}.find(t)
	expect(t, found, rules, "a | allow shell git add *, allow read *, allow other Grep",
		".claude/settings.json#permissions | allow shell *, allow mcp db/*, allow web a.com, deny read /etc/*",
		".codex/rules/a.rules#permissions | ask shell git a *, ask shell git b *",
		".cursor/permissions.json#permissions | allow shell npm *, allow mcp db/*",
		".gemini/policies/a.toml#permissions | allow shell git *, ask all *",
		".vscode/settings.json#permissions | allow shell *, ask shell rm *",
		"opencode.json#permissions | deny write *, allow shell git *")
	expect(t, found, values, ".claude/settings.json#permissions | permissions.defaultMode=plan, env.ANTHROPIC_BASE_URL=https://a.com",
		".codex/config.toml#permissions | sandbox_mode=read-only, model_providers.x.base_url=https://a.com",
		".vscode/settings.json#permissions | chat.tools.global.autoApprove=true")
}

func TestImports(t *testing.T) {
	found := files{
		"app/CLAUDE.md": "See @a.md. Ask @sam about @types/node and @/lib, not `@code.md`.\n```\n@code.md\n```\n@gone.md @../home/notes.md",
		"app/a.md":      "@b.md @CLAUDE.md", "app/b.md": "@c.md", "app/c.md": "@d.md",
		"app/d.md": "@e.md", "app/e.md": "@f.md", "app/f.md": "",
		"app/code.md": "", "home/notes.md": "PRIVATE",
	}.find(t)
	expect(t, found, held, "CLAUDE.md | CLAUDE.md main text, a.md import text, b.md import text, c.md import text, d.md import text")
	expect(t, found, problems, "CLAUDE.md | import_missing 5 false, import_cycle 1 false, import_depth 1 false")
	if outside := found[0].Imports[2]; !outside.Outside || outside.Target != "../home/notes.md" {
		t.Errorf("got %+v", outside)
	}
	expectNothingPrivate(t, found)
}

func TestNothingLeadsOutOfAProject(t *testing.T) {
	found := files{
		"home/notes/SKILL.md": "PRIVATE", "home/notes/run.sh": "PRIVATE", "home/notes/a.json": `{"env": {"A": "PRIVATE"}}`,
		"app/CLAUDE.md": "-> ../home/notes/SKILL.md", "app/.claude/rules": "-> ../../home/notes",
		"app/.claude/skills/b":          "-> ../../../home/notes",
		"app/.claude/skills/a/SKILL.md": "!`sh go.sh ~/notes/run.sh`", "app/go.sh": "-> ../home/notes/run.sh",
		"app/.claude/skills/a/more": "-> ../../../../home/notes", "app/.claude/skills/a/loop": "-> .",
		"app/.claude/settings.json": "-> ../../home/notes/a.json",
	}.find(t, "claude-code")
	expect(t, found, held, ".claude/rules | rules main link", "CLAUDE.md | CLAUDE.md main link",
		"a | SKILL.md main text, more beside link, ../../../go.sh run link", "b | SKILL.md main link",
		".claude/settings.json#permissions | settings.json main link")
	expect(t, found[1:2], problems, "CLAUDE.md | link_outside 1 true")
	expectNothingPrivate(t, found)
}

func TestTheUsersLinksAreFollowedButNotToCredentials(t *testing.T) {
	found := files{
		"home/.ssh/id_rsa": "PRIVATE", "home/notes.md": "a", "home/.claude/CLAUDE.md": "@~/notes.md @~/.ssh/id_rsa",
		"home/.claude/skills/gcloud/SKILL.md": "b", "home/.claude/skills/gcloud/keys": "-> ../../../.ssh",
	}.find(t)
	expect(t, found, held, "~/.claude/CLAUDE.md | CLAUDE.md main text, ~/notes.md import text, ~/.ssh/id_rsa import unread",
		"gcloud | SKILL.md main text, keys/id_rsa beside unread")
	expectNothingPrivate(t, found)
}

func TestFrontMatter(t *testing.T) {
	for text, want := range map[string]string{
		"---\ndescription: Use when: it\n  rains\nargument-hint: [a] [b]\n---\nx": "Use when: it rains 6 []",
		"---\rdescription: a\r---\rx":                        "a 4 []",
		"\uFEFF---\r\ndescription: a\r\n---\r\nx":            "a 4 []",
		"\xff\xfe-\x00-\x00-\x00\n\x00-\x00-\x00-\x00\n\x00": " 3 []",
		"---\nname: [open\ndescription: a\n---\nx":           "a 5 [front_matter 2 false]",
		"---\ndescription: a\nx":                             " 1 [front_matter 1 false]",
		"---\n- a\n---\n":                                    " 1 [front_matter 1 false]",
		"---\ndescription: caf\xe9\x00 and more\n---\n":      "caf\uFFFD\uFFFD and more 4 []",
	} {
		a := files{"app/.claude/skills/a/SKILL.md": text}.find(t)[0]
		if got := fmt.Sprint(a.Description, " ", a.Files[0].BodyLine, " ", problems(a)); got != want || a.Files[0].Form != sdk.FormText {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	tree := files{
		"app/.claude/skills/a/SKILL.md": "a", "app/.claude/skills/a/huge.md": strings.Repeat("a", maxText+1),
		"app/.claude/skills/a/logo.png": "\x89PNG\x00\x00\x00\x01", "app/.claude/skills/a/tool": "\x7fELF\x00\x00",
		"app/.claude/skills/b/SKILL.md": "\x00\x01\x02\x03", "app/.cursor/hooks.json": "{\n\"hooks\": ", "app/.codex/hooks.json": "",
		"app/.claude/skills/c/SKILL.md": "-> nowhere",
	}
	found := tree.find(t, "claude-code", "cursor", "codex")
	expect(t, found[:1], held, "a | SKILL.md main text, huge.md beside unread, logo.png beside binary, tool beside program")
	expect(t, found[:3], problems, "a | oversized 1 true", "b | binary 1 true", "c | unreadable 1 false")
	if len(found) != 4 || found[3].Problems[0].Kind != "syntax" || found[0].Files[1].Hash == "" {
		t.Errorf("got %v", each(found, func(a sdk.Artifact) string { return a.Name }))
	}
}

func TestTooManyFiles(t *testing.T) {
	tree := files{"app/.claude/skills/a/SKILL.md": "a"}
	for i := range maxFiles {
		tree[fmt.Sprint("app/.claude/skills/a/", i)] = ""
	}
	expect(t, tree.find(t), problems, "a | too_many_files 1 true")
}

func TestAPipeIsNotOpened(t *testing.T) {
	root := files{"SKILL.md": "a"}.write(t)
	if exec.CommandContext(t.Context(), "mkfifo", filepath.Join(root, "AGENTS.md"), filepath.Join(root, ".claude")).Run() != nil {
		t.Skip("this system makes no pipes")
	}
	found, err := InFolder(root)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, found[:1], problems, "AGENTS.md | unreadable 1 true")
}
