package textfacts_test

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestAStopEndsASentenceBeforeAnyKindOfSpace(t *testing.T) {
	table, err := textfacts.ParseTable(policies.Phrases)
	if err != nil {
		t.Fatal(err)
	}
	for gap, want := range map[string]int{". ": 2, ".\u00a0": 2, "!\u202f": 2, "?\u2003": 2, ".\u2028": 2, "\u00a0": 1, ", e.g.\u00a0": 1} {
		got := 0
		if table.EachSentence("Read the notes"+gap+"Keep them short.", false, func([]string, []sdk.Phrase) { got++ }); got != want {
			t.Errorf("%q: got %d sentences, want %d", gap, got, want)
		}
	}
}
