package formats

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestCutNamesStayApart(t *testing.T) {
	for _, names := range [][]string{
		{"CLAUDE.md@~/work/customers/acme/shop", "CLAUDE.md@~/work/customers/acme/blog"},
		{"PreToolUse (hook:.claude/settings.json#PreToolUse/Bash)", "PreToolUse (hook:.claude/settings.json#PreToolUse/Edit)"},
		{"PreToolUse (hook:~/.claude/settings.json#PreToolUse)", "PreToolUse (hook:.claude/settings.json#PreToolUse)"},
		{"Stop (hook:.claude/settings.json#hooks.Stop)", "Stop (hook:.claude/settings.local.json#hooks.Stop)"},
		{strings.Repeat("語", 30) + "一", "\x1b[1m" + strings.Repeat("語", 30) + "二\x1b[m"},
	} {
		for width := 16; width < 60; width++ {
			cut := fitted(names, width, true)
			if ansi.Strip(cut[0]) == ansi.Strip(cut[1]) || max(ansi.StringWidth(cut[0]), ansi.StringWidth(cut[1])) > width {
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
