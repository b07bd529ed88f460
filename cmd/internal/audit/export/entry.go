package export

import (
	"maps"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
)

// entry is an event on its way out. The queues share it, so it does not change once it is in one.
type entry struct {
	audit.Event
	at time.Time
	// start is set on the last event of a request, and is its first. A refusal is both.
	start *entry
}

func newEntry(event audit.Event) *entry {
	// A list of all tools has no bound on its size. Its count stays.
	event.Details = maps.Clone(event.Details)
	delete(event.Details, "tools")
	return &entry{Event: event, at: time.Now()}
}

// openRequests holds the first event of each request that is under way, by its call id.
type openRequests map[string]*entry

// mostOpen holds the table's size even if the audit cannot store the outcomes.
const mostOpen = 10_000

func (open openRequests) follow(e *entry) {
	switch {
	case e.Call == "":
	case e.Type == audit.ToolCall, e.Type == audit.ResourceRead, e.Type == audit.PromptGet:
		if len(open) >= mostOpen {
			clear(open)
		}
		open[e.Call] = e
	case e.Type == audit.Outcome, e.Type == audit.Cancelled:
		e.start = open[e.Call]
		delete(open, e.Call)
	case e.Type == audit.ToolRouted, e.isRefusal() && e.Tool != "" && open[e.Call] == nil:
		e.start = e
	}
}

// isRefusal is true if a call, its result or a tool was kept from the client.
func (e *entry) isRefusal() bool {
	switch e.Type {
	case audit.RateLimited, audit.PathViolation, audit.CommandInjection, audit.ValidationError, audit.PolicyDeny,
		audit.BudgetExceeded, audit.InjectionDetected:
		return e.Details["success"] != true
	}
	return false
}

// plainReasons stand in for those that may quote a call's arguments or its result.
var plainReasons = map[string]string{
	audit.PathViolation:     "a path is not allowed",
	audit.CommandInjection:  "an argument holds shell syntax",
	audit.PolicyDeny:        "the policy denies this call",
	audit.ValidationError:   "the request or its result is not valid",
	audit.InjectionDetected: "a result holds text that tries to instruct the model",
	audit.SecretDetected:    "a result holds a secret",
	audit.Confirmation:      "the call was put to the person",
	audit.ReportOnly:        "a check that is report-only has a finding",
	audit.ServerDisconnect:  "the connection to the server has ended",
}

// shownDetails passes a text only if it is known to hold nothing of a call, so a detail that is added later stays at home.
func (e *entry) shownDetails(withArguments bool) map[string]any {
	shown := map[string]any{}
	if reason := plainReasons[e.Type]; reason != "" {
		shown["reason"] = reason
	}
	for name, value := range e.Details {
		switch value.(type) {
		case bool, int, int64, float64:
			shown[name] = value
		default:
			if withArguments || e.isFreeOfArguments(name) {
				shown[name] = value
			}
		}
	}
	return shown
}

func (e *entry) isFreeOfArguments(detail string) bool {
	switch detail {
	case "reason":
		return slices.Contains([]string{audit.RateLimited, audit.BudgetWarn, audit.BudgetExceeded, audit.Reload}, e.Type) ||
			e.Type == audit.PolicyDeny && (e.Check == "rules" || e.Call == "")
	case "name":
		return e.Type == audit.PromptGet
	}
	return slices.Contains([]string{"version", "protocol", "kinds", "found"}, detail)
}
