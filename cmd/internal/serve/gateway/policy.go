package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// history is what a connection has been let do.
type history struct {
	// judging makes a verdict and its entry one step, so that two calls at once cannot each miss the other.
	judging sync.Mutex
	mutex   sync.Mutex
	calls   []sdk.EarlierCall
}

// note moves a tool to the end, so that the list grows with the tools and not with the calls.
func (h *history) note(server, tool string, capabilities []string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	entry := sdk.EarlierCall{Server: server, Tool: tool, Capabilities: capabilities}
	if i := slices.IndexFunc(h.calls, func(call sdk.EarlierCall) bool { return call.Server == server && call.Tool == tool }); i >= 0 {
		entry.Count, h.calls = h.calls[i].Count, slices.Delete(h.calls, i, i+1)
	}
	entry.Count++
	h.calls = append(h.calls, entry)
}

// checkPolicy refuses a call with a high finding, and has the person decide on a medium one.
func (x *exchange) checkPolicy(t *tool, arguments sdk.RawJSON) *refusal {
	var reasons []string
	if t.rule.RequireConfirmation {
		reasons = []string{"The gateway's rules ask you before each call to it."}
	}
	// After the person has taken their time, the connection may have done more, so the call is judged again.
	var approved []string
	for {
		refused, doubts := x.judge(t, arguments, reasons, approved)
		if refused != nil || doubts == nil {
			return refused
		}
		if refused = x.confirm(t, arguments, doubts); refused != nil {
			return refused
		}
		approved = append(approved, doubts...)
	}
}

// judge returns the doubts that are not approved yet. If there are none, the call is entered in the history.
func (x *exchange) judge(t *tool, arguments sdk.RawJSON, doubts, approved []string) (*refusal, []string) {
	g, h := x.session.gateway, &x.session.history
	if g.JudgeCall != nil {
		h.judging.Lock()
		defer h.judging.Unlock()
		call, server := sdk.Call{Server: t.server.Name, Tool: t.facts.Name, Capabilities: t.facts.Capabilities}, t.server.offer.Load().facts
		call.Arguments, call.Secrets = scrub.JSON(arguments, t.server.masker)
		h.mutex.Lock()
		call.Earlier, server.Tools = slices.Clone(h.calls), []sdk.Tool{t.facts}
		h.mutex.Unlock()
		findings, err := g.JudgeCall(x.life, server, call)
		if err != nil {
			g.Log.Error("the checks could not run, so the call is refused", "error", err)
			return &refusal{audit.PolicyDeny, codeBlocked, "the gateway's checks could not run; its log says why"}, nil
		}
		for _, finding := range findings {
			switch reason := finding.Check + ": " + finding.Summary; finding.Severity {
			case sdk.High:
				return &refusal{audit.PolicyDeny, codeBlocked, "denied by " + reason}, nil
			case sdk.Medium:
				doubts = append(doubts, reason)
			default:
				g.Log.Warn("a call has a finding", "tool", t.facts.Name, "why", reason)
			}
		}
	}
	if doubts = slices.DeleteFunc(slices.Clone(doubts), func(doubt string) bool { return slices.Contains(approved, doubt) }); len(doubts) > 0 {
		return nil, doubts
	}
	h.note(t.server.Name, t.facts.Name, t.facts.Capabilities)
	return nil, nil
}

// showArguments cuts each value by itself, so that a long one cannot push another out of sight.
func showArguments(arguments sdk.RawJSON) (text string) {
	const longest = 600
	members := jsonio.ObjectOf(arguments)
	for _, name := range slices.SortedFunc(maps.Keys(members), func(a, b string) int { return cmp.Or(len(members[a])-len(members[b]), strings.Compare(a, b)) }) {
		value := inert.Line(string(members[name]))
		if more := len(value) - longest; more > 0 {
			value = fmt.Sprintf("%s … %d bytes not shown … %s", strings.ToValidUTF8(value[:longest/2], ""), more, strings.ToValidUTF8(value[len(value)-longest/2:], ""))
		}
		text += fmt.Sprintf("\n%.100s: %s", inert.Line(name), value)
	}
	return text
}

// confirm asks through elicitation, which a client shows to the person. No tool or argument lets the model answer.
func (x *exchange) confirm(t *tool, arguments sdk.RawJSON, doubts []string) *refusal {
	if modes := jsonio.ObjectOf(x.capabilities["elicitation"]); x.capabilities["elicitation"] == nil || len(modes) > 0 && modes["form"] == nil {
		return &refusal{audit.PolicyDeny, codeBlocked, "this call needs the user's confirmation, and this client cannot ask for it: it lacks elicitation"}
	}
	shown, _ := scrub.JSON(arguments, t.server.masker)
	answer, err := x.ask("elicitation/create", jsonio.Encode(map[string]any{
		"message": fmt.Sprintf("Allow the call to %s on %s? %s\n%s",
			inert.Line(t.facts.Name), inert.Line(t.server.Name), inert.Line(strings.Join(doubts, " ")), showArguments(shown)),
		"requestedSchema": map[string]any{"type": "object", "properties": empty},
	}))
	if err != nil || jsonio.ObjectOf(answer).Text("action") != "accept" {
		return &refusal{audit.PolicyDeny, codeBlocked, "the user did not confirm this call"}
	}
	x.session.gateway.record(x.event(t, audit.Confirmation, details{"reason": t.server.masker.Text(strings.Join(doubts, " "))}))
	return nil
}
