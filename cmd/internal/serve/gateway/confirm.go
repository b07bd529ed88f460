package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// showArguments cuts each value by itself, so that a long one cannot push another out of sight.
func showArguments(arguments sdk.RawJSON) (text string) {
	const longest = 600
	members := jsonio.ObjectOf(arguments)
	shortestFirst := func(a, b string) int { return cmp.Or(len(members[a])-len(members[b]), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(members), shortestFirst) {
		value := inert.Line(string(members[name]))
		if more := len(value) - longest; more > 0 {
			start := strings.ToValidUTF8(value[:longest/2], "")
			end := strings.ToValidUTF8(value[len(value)-longest/2:], "")
			value = fmt.Sprintf("%s … %d bytes not shown … %s", start, more, end)
		}
		text += fmt.Sprintf("\n%.100s: %s", inert.Line(name), value)
	}
	return text
}

// confirm asks through elicitation, which a client shows to the person. No tool or argument lets the model answer.
func (x *exchange) confirm(t *tool, doubt guard.Doubt) *guard.Denial {
	refusal := func(reason string) *guard.Denial {
		return &guard.Denial{Event: audit.PolicyDeny, Check: doubt.Check, Reason: reason}
	}
	elicitation := x.capabilities["elicitation"]
	if modes := jsonio.ObjectOf(elicitation); elicitation == nil || len(modes) > 0 && modes["form"] == nil {
		return refusal("this call needs the user's confirmation, and this client cannot ask for it: it lacks elicitation. " + doubt.Reason)
	}
	shown, _ := scrub.JSON(x.arguments, x.config.Guard.Masker)
	answer, err := x.ask("elicitation/create", jsonio.Encode(map[string]any{
		"message": fmt.Sprintf("Allow the call to %s on %s? %s\n%s",
			inert.Line(t.facts.Name), inert.Line(t.server.Name), inert.Line(doubt.Reason), showArguments(shown)),
		"requestedSchema": map[string]any{"type": "object", "properties": empty},
	}))
	if err != nil || jsonio.ObjectOf(answer).Text("action") != "accept" {
		return refusal("the user did not confirm this call")
	}
	about := details{"reason": x.config.Guard.Masker.Text(doubt.Reason)}
	x.record(t, audit.Event{Type: audit.Confirmation, Check: doubt.Check, Details: about})
	return nil
}
