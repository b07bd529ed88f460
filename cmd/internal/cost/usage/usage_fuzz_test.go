package usage_test

import (
	"path/filepath"
	"testing"
)

func FuzzNoRecordCostsTheRestOfATranscript(f *testing.F) {
	for _, text := range []string{
		claudeCall("1", "mcp__a__b", "{}"), claudeOffer("mcp__a__b"), typed("deploy"), codexCall("1", "a", "b"), geminiCall("2", "mcp_a_b"),
	} {
		f.Add(text)
	}
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{inClaude, inCodex, inGemini} {
			write(t, filepath.Join(home, name), text+"\n{\n")
		}
		if history := readHome(t, home); history.Torn < 3 || history.Unread != nil {
			t.Fatalf("of three torn last lines, %d were reached: %v", history.Torn, history.Unread)
		}
	})
}
