package formats

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

func TestCutNamesStayApart(t *testing.T) {
	for _, names := range [][]string{
		{"CLAUDE.md@~/work/customers/acme/shop", "CLAUDE.md@~/work/customers/acme/blog"},
		{"PreToolUse (hook:.claude/settings.json#PreToolUse/Bash)", "PreToolUse (hook:.claude/settings.json#PreToolUse/Edit)"},
		{"PreToolUse (hook:~/.claude/settings.json#PreToolUse)", "PreToolUse (hook:.claude/settings.json#PreToolUse)"},
		{"Stop (hook:.claude/settings.json#hooks.Stop)", "Stop (hook:.claude/settings.local.json#hooks.Stop)"},
		{
			"Stop (hook:.claude/settings.json#Stop)", "Stop (hook:.claude/settings.local.json#Stop)",
			"Stop (hook:~/.claude/settings.json#Stop)",
		},
		{
			".claude/settings.json#Stop@~/work/shop", ".claude/settings.local.json#Stop@~/work/shop",
			".claude/settings.json#Stop@~/work/blog", ".claude/settings.local.json#Stop@~/work/blog",
		},
		{strings.Repeat("語", 30) + "一", "\x1b[1m" + strings.Repeat("語", 30) + "二\x1b[m"},
	} {
		for width := 16; width < 60; width++ {
			cut := fitted(names, width, true)
			if len(lists.GroupBy(cut, ansi.Strip)) < len(names) ||
				slices.ContainsFunc(cut, func(s string) bool { return ansi.StringWidth(s) > width }) {
				t.Errorf("in %d columns: %q", width, cut)
			}
		}
	}
}

func TestNamesLoseTheirMiddleAndProseItsEnd(t *testing.T) {
	got := fitted([]string{"CLAUDE.md@~/work/acme/shop", "It reads the notes of a user.", "short"}, 19, false)
	if want := []string{"CLAUDE.md…acme/shop", "It reads the notes…", "short"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
