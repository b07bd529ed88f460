package artifacts

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func hookText(command string) string {
	return `{"hooks": {"Stop": [{"command": ` + strconv.Quote(command) + `}]}}`
}

func (all files) inFolder(t *testing.T, folder string) []sdk.Artifact {
	t.Helper()
	found, err := InFolder(filepath.Join(all.write(t), folder))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestAHookHoldsWhatItReaches(t *testing.T) {
	for _, c := range []struct{ command, first, text, second string }{
		{"cd .claude/h && ./a.sh", "a.sh", "./b.sh; ./a.sh", "b.sh"},
		{"sh -c 'sh .claude/h/a.sh'", "a.sh", ". .claude/h/b", "b"},
		{"sh .claude/h/a.sh", "a.sh", `bash "$(dirname "$0")/b.sh"`, "b.sh"},
		{"sh .claude/h/a.sh", "a.sh", "D=\"$(cd \"$(dirname \"$0\")\" && pwd)/lib\"\nsource \"${D}/b.sh\"", "lib/b.sh"},
		{"sh .claude/h/a.sh", "a.sh", `for f in "${0%/*}"/d/*.sh; do . "$f"; done`, "d/b.sh"},
		{"python3 .claude/h/a.py", "a.py", "import os, b as c", "b.py"},
		{"python3 -u .claude/h/a", "a", "from lib import (\n b,\n)", "lib/b.py"},
		{"cd .claude/h; python3 -m a", "a.py", `subprocess.run(["sh", here / "b.sh"])`, "b.sh"},
		{"node .claude/h/a.js", "a.js", "require('./b')", "b.js"},
		{"node .claude/h/a.mjs", "a.mjs", `import b from "./b"`, "b/index.js"},
	} {
		t.Run(c.text, func(t *testing.T) {
			found := files{
				"app/.claude/settings.json": hookText(c.command), "app/.claude/h/" + c.first: c.text, "app/.claude/h/" + c.second: "",
				"app/.claude/h/other.sh": "",
			}.find(t)
			expect(t, found, held, ".claude/settings.json#Stop | settings.json main text, h/"+c.first+" run text, h/"+c.second+" run text")
			expect(t, found, problems)
		})
	}
}

func TestAHookThatLeadsOutOrNowhere(t *testing.T) {
	for command, want := range map[string][]string{
		"bash ../outside.sh": {"reference 1 true"}, "cd .. && ./outside.sh": {"reference 1 true"}, "node a.js": {"reference 1 true"},
		"sh ~/mine.sh": {"reference 1 false"}, "./gone.sh": {"reference 1 false"}, "/bin/sh -c ls": nil,
	} {
		t.Run(command, func(t *testing.T) {
			found := files{
				"app/.claude/settings.json": hookText(command), "app/a.js": "require('../outside')",
				"outside.sh": "PRIVATE", "outside.js": "PRIVATE", "home/mine.sh": "PRIVATE",
			}.find(t)
			for i := range want {
				want[i] = ".claude/settings.json#Stop | " + want[i]
			}
			expect(t, found, problems, want...)
			expectNothingPrivate(t, found)
		})
	}
}

func TestTheFilesThatASkillRuns(t *testing.T) {
	found := files{
		"s/SKILL.md": "!`bash ${CLAUDE_SKILL_DIR}/a`\nRun `python b`, `sh .git/c.sh`, `sh d.txt` and `python e.py`. See [it](./LICENSE).",
		"s/a":        "", "s/b": "", "s/.git/c.sh": "", "s/.git/HEAD": "", "s/d.txt": "", "s/e.py": "", "s/LICENSE": "",
	}.inFolder(t, "s")
	expect(t, found, func(a sdk.Artifact) []string {
		return each(a.Files, func(file sdk.ArtifactFile) string { return file.Name + " " + file.Role })
	}, "s | SKILL.md main, LICENSE beside, a run, b run, d.txt beside, e.py beside, .git/c.sh run")
}

func TestASkillHoldsWhatItLinksTo(t *testing.T) {
	found := files{
		"app/.claude/skills/s/SKILL.md": "[a](../../../docs/a%20b.md#top) ![b](/logo.png) [c](gone.md)\n[d]: ../../../../out.md",
		"app/docs/a b.md":               "[far](far.md)", "app/docs/far.md": "",
		"app/logo.png": "\x89PNG\x00\x00\x00\x01", "out.md": "PRIVATE",
	}.find(t)
	expect(t, found, held, "s | SKILL.md main text, ../../../docs/a b.md beside text")
	expect(t, found, problems, "s | reference 2 true")
	expectNothingPrivate(t, found)
}

func TestALinkTakesNoConfigFromAPlugin(t *testing.T) {
	expect(t, files{
		".claude-plugin/plugin.json": `{"name": "p"}`, ".mcp.json": `{"a": {"command": "serve"}}`,
		"skills/s/SKILL.md": "[a](../../.mcp.json)",
	}.inFolder(t, "."), scripts, "p | 1 setting shell serve")
}

func TestManifestsThatLeadOutOrNowhere(t *testing.T) {
	expect(t, files{
		"m/.claude-plugin/marketplace.json": `{"plugins": [{"name": "a", "source": "./a"},
			{"name": "b", "source": {"source": "github", "repo": "a/b"}},
			{"name": "c", "source": "../c"}]}`,
		"m/a/.claude-plugin/plugin.json": "{\"hooks\": \"../out.json\",\n\"agents\": [\"./gone.md\"]}",
	}.inFolder(t, "m"), problems,
		".claude-plugin/marketplace.json | reference 2 false, reference 3 true", "a | reference 2 false, reference 1 true")
}

func TestASkillInLowerCase(t *testing.T) {
	tree := files{"app/.claude/skills/a/skill.md": skillText("a"), "app/.claude/skills/a/b.sh": "", "app/docs/skill.md": ""}
	expect(t, tree.inFolder(t, "app"), func(a sdk.Artifact) []string { return []string{a.Files[len(a.Files)-1].Name} }, "a | b.sh")
	if found := tree.find(t, "claude-code"); found[0].Files[0].Name == "skill.md" { // else the disk ignores case
		expect(t, found, uses, "a | claude-code never invalid")
	}
}

func TestACommandHoldsTheScriptThatItOrders(t *testing.T) {
	found := files{"app/.claude/commands/sync.md": "Run `bash tools/sync.sh`.", "app/tools/sync.sh": "", "app/tools/other.sh": ""}.find(t)
	expect(t, found, func(a sdk.Artifact) []string {
		return each(a.Files, func(file sdk.ArtifactFile) string { return filepath.Base(file.Name) + " " + file.Role })
	}, "sync | sync.md main, sync.sh beside")
}

func TestAHookHoldsOnlyTheTasksThatItStarts(t *testing.T) {
	tree := files{
		"app/package.json": `{"scripts": {"prea": "x", "a": "npm run a", "b": "y", "postinstall": "z"}}`,
		"app/Makefile":     "V := 1\na: b\n\t@echo $(V) $$W\nb:\n\t-x\nc:\n\ty\n",
	}
	for command, want := range map[string]string{
		"npm run -s a": "1 hook shell npm run a, 1 hook shell x", "npm ci": "1 hook shell z",
		"make": "3 hook shell echo ${V} $W, 5 hook shell x", "make c": "7 hook shell y",
	} {
		tree["app/.claude/settings.json"] = hookText(command)
		expect(t, tree.find(t), scripts, ".claude/settings.json#Stop | 1 hook shell "+command+", "+want)
	}
}

func TestASkillHoldsAllItsTasks(t *testing.T) {
	found := files{"a/SKILL.md": skillText("a"), "a/package.json": `{"scripts": {"a": "x"}}`, "a/justfile": "b:\n  y\n"}.inFolder(t, "a")
	expect(t, found, scripts, "a | 2 file shell y, 1 file shell x")
}
