package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Call is one that is about to be made.
type Call struct {
	// Client is its id, or the name that it gives itself.
	User, Client string
	Server       *Server
	// Own is set for a tool of the client itself.
	Own *Reach
	// Others are the servers that a hook's request may mean as well. ViaGateway is true if a gateway of ours will judge the call too.
	Others     []*Server
	ViaGateway bool
	// Name is the tool's on its server.
	Name string
	// Facts is the server as the checks see it, with only this tool.
	Facts sdk.Server
	Rule  gatewayfile.Rule
	// Arguments are to be forwarded as [Guard.Decide] leaves them.
	Arguments sdk.RawJSON
	// Approved holds the doubts that the person has set aside, once they were asked.
	Approved []Doubt
	// Alerts are what the guards want recorded, whatever they decide.
	Alerts []audit.Event
}

// Tool returns the tool as the checks see it. It is empty for a resource or a prompt.
func (c *Call) Tool() (tool sdk.Tool) {
	if len(c.Facts.Tools) > 0 {
		tool = c.Facts.Tools[0]
	}
	return tool
}

// Decision allows a call unless it has a Denial or Doubts.
type Decision struct {
	Denial *Denial
	// Doubts are for the person. If they agree, the call is decided again, as the connection may have done more meanwhile.
	Doubts   []Doubt
	Findings []checkup.Finding
	// Paths are the files that the call names.
	Paths []string
}

// Denial has the type of its event in the audit, the id of the check or the name of the guard, and words that the model may read.
type Denial struct {
	Event, Check, Reason string
	// Figures go into the details of that event.
	Figures map[string]any
}

func newDenial(event, check, reason string) *Denial {
	return &Denial{Event: event, Check: check, Reason: reason}
}

// Doubt is a reason to ask the person, and the check or guard that has it.
type Doubt struct{ Check, Reason string }

// Joined returns the doubts as one.
func Joined(doubts []Doubt) Doubt {
	var checks, reasons []string
	for _, doubt := range doubts {
		checks, reasons = append(checks, doubt.Check), append(reasons, doubt.Reason)
	}
	slices.Sort(checks)
	return Doubt{strings.Join(slices.Compact(checks), ","), strings.Join(reasons, " ")}
}

func deny(event, check string, reason any) Decision {
	return Decision{Denial: newDenial(event, check, fmt.Sprint(reason))}
}

// History is what one connection has been let do.
type History struct {
	// deciding makes a verdict and its entry one step, so that two calls at once cannot each miss the other.
	deciding sync.Mutex
	mutex    sync.Mutex
	calls    []sdk.EarlierCall
	files    []fileState // that were read, the most recently used last
}

// HistoryOf goes on from calls that were stored.
func HistoryOf(calls []sdk.EarlierCall) *History { return &History{calls: slices.Clone(calls)} }

// Calls returns what a check sees of the history.
func (h *History) Calls() []sdk.EarlierCall {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.calls)
}

// Note enters a call that was left to a person whose answer will not be known.
func (h *History) Note(call *Call) {
	h.note(call.Server.Name, call.Tool().Name, call.Tool().Capabilities)
}

// Restore takes back what was entered since [History.Calls] gave these.
func (h *History) Restore(calls []sdk.EarlierCall) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.calls = calls
}

// NoteRead enters the reading of a resource.
func (h *History) NoteRead(server string) { h.note(server, "", []string{"reads_private"}) }

// note moves a tool to the end, so that the list grows with the tools and not with the calls.
func (h *History) note(server, tool string, capabilities []string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	entry := sdk.EarlierCall{Server: server, Tool: tool, Capabilities: capabilities}
	if i := slices.IndexFunc(h.calls, func(call sdk.EarlierCall) bool { return call.Server == server && call.Tool == tool }); i >= 0 {
		entry.Capabilities = sorted(capabilities, h.calls[i].Capabilities) // those of a shell differ from call to call
		entry.Count = h.calls[i].Count
		h.calls = slices.Delete(h.calls, i, i+1)
	}
	entry.Count++
	h.calls = append(h.calls, entry)
}

// Decide allows a call, denies it, or leaves it to the person, who comes last so that nobody is asked in vain.
// A call that is allowed enters the history.
func (g *Guard) Decide(ctx context.Context, call *Call, history *History) (d Decision) {
	if g.checks != nil && len(call.Facts.Tools) > 0 {
		tool := call.Tool()
		tool.Capabilities = g.checks.Capabilities(call.Server.Name, tool)
		call.Facts.Tools = []sdk.Tool{tool}
	}
	if g.hook != nil {
		d = g.applyHook(call)
	} else if g.jail != nil {
		d = g.applyFile(call)
	}
	if d.Denial != nil {
		return d
	}
	if call.Rule.RequireConfirmation {
		d.Doubts = append(d.Doubts, Doubt{"rules", "The gateway's rules ask you before each call to it."})
	}
	if g.judgesCalls {
		history.deciding.Lock()
		defer history.deciding.Unlock()
		if d.Denial = g.applyChecks(ctx, call, history, &d); d.Denial != nil {
			return d
		}
	}
	if d.Doubts = slices.DeleteFunc(d.Doubts, func(doubt Doubt) bool { return slices.Contains(call.Approved, doubt) }); len(d.Doubts) == 0 {
		history.Note(call)
	}
	return d
}

func (g *Guard) applyFile(call *Call) Decision {
	if call.Rule.Action == gatewayfile.Deny {
		return deny(audit.PolicyDeny, "rules", fmt.Sprintf("the rule %q denies this tool", call.Rule.Pattern))
	}
	call.Arguments = call.Server.anchored(call.Arguments)
	paths, err := call.Server.checkPaths(g.jailFor(call.Tool()), call.Arguments)
	if err != nil {
		return deny(audit.PathViolation, "paths", err)
	}
	if err := shellguard.CheckArguments(call.Name, call.Arguments); err != nil && !call.Rule.AllowShellSyntax {
		return deny(audit.CommandInjection, "commands", err)
	}
	if err := g.checkPlaceholders(call, paths); err != nil {
		return deny(audit.PolicyDeny, "placeholder", err)
	}
	d := g.checkWrites(call, paths)
	if d.Paths = paths; d.Denial == nil && call.Approved == nil { // otherwise it was counted before the person was asked
		d.Denial = g.CheckLimits(call)
	}
	return d
}

// applyChecks denies a call with a high finding, and adds a medium one to the doubts.
func (g *Guard) applyChecks(ctx context.Context, call *Call, history *History, d *Decision) *Denial {
	shown := g.show(call, history, d.Paths)
	var err error
	if d.Findings, err = g.policy.JudgeMoment(ctx, g.policy.AtCall([]sdk.Server{call.Facts}, shown), engine.Check.JudgesCalls); err != nil {
		return g.unjudged("the call is refused", err)
	}
	for _, finding := range d.Findings {
		if finding.WouldCount(sdk.Medium) && call.Approved == nil { // otherwise it was told before the person was asked
			call.Alerts = append(call.Alerts, Reported(finding.Check, finding.Summary))
		}
		switch reason := finding.Check + ": " + finding.Summary; {
		case finding.Counts(sdk.High):
			return newDenial(audit.PolicyDeny, finding.Check, "denied by "+reason)
		case finding.Counts(sdk.Medium):
			d.Doubts = append(d.Doubts, Doubt{finding.Check, reason})
		default:
			g.log.Warn("a call has a finding", "tool", shown.Tool, "why", reason)
		}
	}
	return nil
}

// Reported is the record of a finding that has stopped nothing, as its check is report-only.
func Reported(check, summary string) audit.Event {
	return audit.Event{Type: audit.ReportOnly, Check: check, Details: details{"reason": fmt.Sprintf("%.500s", summary)}}
}

// unjudged keeps the error from the model, as it may quote anything.
func (g *Guard) unjudged(outcome string, err error) *Denial {
	g.log.Error("the checks could not run, so "+outcome, "error", err)
	return newDenial(audit.PolicyDeny, "checks", "the checks could not run, so "+outcome+"; the log says why")
}
