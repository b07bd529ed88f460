package measure

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

func TestYourMakesAStandInOnlyAsAWord(t *testing.T) {
	for value, want := range map[string]bool{"Yourk1ng2026": false, "your-db-pw1": true, "YourStrongPassw0rd": true} {
		if got := IsPlaceholder(value, mask.Match{End: len(value), Kind: "credential"}, false); got != want {
			t.Errorf("%s: got %v", value, got)
		}
	}
}
