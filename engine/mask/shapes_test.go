package mask

import (
	"fmt"
	"testing"
)

func TestATableHoldsAnyNumberOfShapes(t *testing.T) {
	var table []shape
	text := ""
	for i := range 300 {
		prefix := fmt.Sprintf("k%d_", i)
		table = append(table, shape{prefix, strong, []string{prefix}, group(`\b(` + prefix + `\w+)`)})
		text += prefix + "secret "
	}
	found := newDetector(table).find(text, strong)
	if len(found) != len(table) {
		t.Fatalf("found %d of %d", len(found), len(table))
	}
	for i, match := range found {
		if got := text[match.Start:match.End]; match.Kind != table[i].kind || got != match.Kind+"secret" {
			t.Errorf("shape %d found %s as %s", i, got, match.Kind)
		}
	}
}
