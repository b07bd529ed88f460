package nearest_test

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
)

func TestAHintGuessesOnlyAtALikelyTypo(t *testing.T) {
	choices := []string{"severity", "locked"}
	for typed, want := range map[string]string{
		"Sevrity": `did you mean "severity"?`,
		"lock":    `did you mean "locked"?`,
		"loud":    `the nearest is "locked", among: locked, severity`,
	} {
		if got := nearest.Hint(typed, choices); got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
	if got := nearest.Hint("any", nil); got != "there is none" {
		t.Error(got)
	}
}

func TestAShortWordIsNearOnlyItself(t *testing.T) {
	for typed, want := range map[string]bool{"TOOL": true, "pool": false, "summmary": true, "sum": false} {
		if got := nearest.IsNear(typed, []string{"tool", "summary"}); got != want {
			t.Errorf("%s: got %t", typed, got)
		}
	}
}
