package export

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
)

func TestABudgetsFiguresDoNotDependOnItsWording(t *testing.T) {
	payloadOf := func(details object) object {
		return Webhook{}.payload(newEntry(audit.Event{Type: audit.BudgetExceeded, Details: details}))
	}
	got := payloadOf(object{"reason": "all is spent", "spent": 120, "limit": 100})
	if got["tokens_used"] != 120 || got["tokens_limit"] != 100 || got["usage_pct"] != 1.0 {
		t.Errorf("got %v", got)
	}
	if got := payloadOf(object{"reason": "the budget cannot be read"}); got["tokens_used"] != nil {
		t.Errorf("a budget that could not be read has figures: %v", got)
	}
}
