package artifacts

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// One text stands in every kind of file, so that each reader meets it.
func FuzzAnyFileIsListedAndNothingOutsideIsRead(f *testing.F) {
	for _, text := range []string{
		"---\nname: a: b\nallowed-tools: Bash(git log:*), Read\nhooks:\n  Stop: [{hooks: [{command: sh ../outside.md}]}]\n---\n" +
			"!`ls` [a](../a.md)",
		"See @../outside.md and @AGENTS.md\n```!\nls\n```\n",
		`{"permissions": {"allow": ["Bash(*)"]}, "hooks": {"Stop": [{"hooks": [{"command": "./a.sh"}]}]}, "skills": "../", "name": "a"}`,
		"prompt = '''\n!{ls {a}}'''\n[[rule]]\ndecision = 'allow'\ncommandRegex = 'a.*'",
		"prefix_rule(pattern = ['git', ['a', 'b']], decision = 'allow')\nNODE_OPTIONS=-r ./a",
	} {
		f.Add(text)
	}
	const outside = "This text lies outside the folder."
	top := f.TempDir()
	hometest.Write(f, filepath.Join(top, "outside.md"), outside)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{
			"CLAUDE.md", ".claude/skills/a/SKILL.md", ".claude/agents/a.md", ".claude/settings.json", ".claude-plugin/plugin.json",
			".gemini/commands/a.toml", ".gemini/policies/a.toml", ".gemini/.env",
			".codex/rules/a.rules", ".cursor/rules/a.mdc", "opencode.json",
		} {
			hometest.Write(t, filepath.Join(top, "project", name), text)
		}
		found, err := InFolder(filepath.Join(top, "project"))
		if !slices.ContainsFunc(found, func(artifact sdk.Artifact) bool { return artifact.Kind == sdk.KindSkill }) {
			t.Fatalf("the skill is not listed: %v", err)
		}
		if bytes.Contains(jsonio.Encode(found), []byte(outside)) && !strings.Contains(text, outside) {
			t.Fatal("a file outside was read")
		}
	})
}
