package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Spine's error codes and limits.
const (
	codeUnknownTool = -32000
	codeBlocked     = -32001
	codeRateLimited = -32002

	longestName   = 128
	mostArguments = 100
)

func invalid(reason string) *guard.Denial {
	return &guard.Denial{Event: audit.ValidationError, Check: "request", Reason: reason}
}

func (x *exchange) callTool() wire.Message {
	name, arguments, wasWrapped := x.config.shelf.Unwrap(x.params.Text("name"), x.params["arguments"])
	if x.arguments = arguments; arguments == nil || string(arguments) == "null" {
		x.arguments = empty
	}
	if name != ondemand.Call && slices.Contains(x.config.shelf.Names(), name) {
		return x.serveOnDemand(name)
	}
	if fault := validate(name, x.arguments); fault != "" {
		return x.refuse(x.unknown(name), wire.CodeInvalidParams, invalid(fault))
	}
	var approved []guard.Doubt
	var approvedFor owned
	for { // the file may have changed while the person was asked
		c := x.session.gateway.lookUp(x.life, func(c *catalog) bool { return c.byName[name] != nil })
		t := c.byName[name]
		if x.config = c.Config; t == nil || wasWrapped && t.isAppOnly {
			return x.refuseUnknown(c, name)
		}
		t.server.whileUp(x.shareRoots)
		call := x.call(t)
		if approvedFor == (owned{t.server, t.name}) {
			call.Approved = approved
		}
		decision := x.config.Guard.Decide(x.life, call, &x.session.history)
		if x.record(t, call.Alerts...); decision.Denial == nil && len(decision.Doubts) == 0 {
			return x.run(t, call, decision)
		}
		if decision.Denial == nil {
			approved, approvedFor = slices.Concat(call.Approved, decision.Doubts), owned{t.server, t.name}
			decision.Denial = x.confirm(t, guard.Joined(decision.Doubts))
		}
		if decision.Denial != nil {
			return x.deny(t, decision.Denial)
		}
	}
}

// unknown stands in the audit for a tool that is not served.
func (x *exchange) unknown(name string) *tool {
	return &tool{shownName: fmt.Sprintf("%.*s", longestName, x.config.Guard.Masker.Log(name))}
}

// refuseUnknown tells the client the same of a tool that a check withholds, and the audit which check that is.
func (x *exchange) refuseUnknown(c *catalog, name string) wire.Message {
	t := x.unknown(name)
	why := invalid("Unknown tool: " + t.shownName + c.hintAt(name))
	for _, s := range c.servers {
		for _, judged := range s.judgedTools() {
			if slices.Contains(c.File.NamesOf(s.Name, judged.Name), name) && s.withholds(judged.Name)+s.withholds("") != "" {
				t.server, why.Event, why.Check = s, audit.PolicyDeny, cmp.Or(s.withholds(judged.Name), s.withholds(""))
			}
		}
	}
	return x.refuse(t, codeUnknownTool, why)
}

// call describes the request for the guards. For a resource or a prompt, only the tool's server is set.
func (x *exchange) call(t *tool) *guard.Call {
	call := &guard.Call{User: x.session.user, Client: x.client, Server: t.server.Server, Rule: t.rule, Arguments: x.arguments}
	if offer := t.server.offer.Load(); offer != nil {
		call.Facts = offer.facts
	}
	if t.offeredTool != nil {
		call.Name, call.Facts.Tools = t.name, []sdk.Tool{t.facts}
	}
	return call
}

func (x *exchange) deny(t *tool, denial *guard.Denial) wire.Message {
	if denial.Event == audit.RateLimited {
		return x.refuse(t, codeRateLimited, denial)
	}
	return x.refuse(t, codeBlocked, denial)
}

// validate refuses a repeated key, since the guards and the server might each read another of the two.
func validate(name string, arguments sdk.RawJSON) string {
	switch {
	case name == "" || utf8.RuneCountInString(name) > longestName:
		return fmt.Sprintf("name the tool, in at most %d characters", longestName)
	case arguments[0] != '{' || !jsontext.Value(arguments).IsValid(jsontext.AllowInvalidUTF8(true)):
		return "the arguments must be an object in which no key is repeated"
	case len(jsonio.ObjectOf(arguments)) > mostArguments:
		return fmt.Sprintf("a call may have %d arguments at most", mostArguments)
	}
	return ""
}

// run records a call that is allowed, and only then makes it.
func (x *exchange) run(t *tool, call *guard.Call, decision guard.Decision) wire.Message {
	file := x.config.File
	isAudited := file.Security.AuditAllCalls || t.rule.Action == gatewayfile.Audit || file.Budget.DailyLimit+t.server.TokenLimit > 0
	if isAudited && !x.record(t, audit.Event{Type: audit.ToolCall, Check: allowedBy(call, decision), Arguments: x.shownArguments()}) {
		return x.unrecorded()
	}
	settle, began := x.config.Guard.Watch(call.Tool(), decision.Paths, &x.session.history), time.Now()
	reply, wasCached := x.throughCache(t, call, decision.Paths, func() wire.Message {
		return x.forward(t.server, wire.MethodCallTool, jsonio.Object{"name": jsonio.Encode(t.name), "arguments": call.Arguments})
	})
	about := details{"duration_ms": float64(time.Since(began).Microseconds()) / 1000}
	if wasCached {
		about["cached"] = true
	}

	r := x.review(call, reply)
	if r.Denial == nil && trim.BlamesArguments(r.Reply, call.Arguments, t.original) {
		if cut := trim.Cut(t.original, t.seen()); cut != "" {
			r.Notes = append(r.Notes, cut)
		}
	}
	if len(r.Reply.Result) > 0 {
		if changed := settle(!r.IsError); changed != "" {
			r.Notes = append(r.Notes, changed)
		}
		if limit := file.Results.MaxTokens; limit > 0 && ondemand.IsCapped(t.original) {
			r.Reply.Result = x.session.results.Cap(r.Reply.Result, limit)
		}
	}
	if isAudited {
		x.recordOutcome(t, r, tokens.Count(string(call.Arguments))+tokens.Count(r.Text), about)
	} else {
		x.record(t, r.Events...)
	}
	return x.withNotes(r.Reply, r.Notes)
}

// seen returns the shortest definition that a model may have read before it called the tool.
func (t *tool) seen() sdk.RawJSON {
	if t.listed != nil {
		return t.listed
	}
	return t.shown
}

// allowedBy names the checks whose doubts the person has set aside, and those whose findings were too light to count.
func allowedBy(call *guard.Call, decision guard.Decision) string {
	doubts := slices.Clone(call.Approved)
	for _, finding := range decision.Findings {
		doubts = append(doubts, guard.Doubt{Check: finding.Check})
	}
	return guard.Joined(doubts).Check
}

// review puts a refusal in the place of a reply that is withheld.
func (x *exchange) review(call *guard.Call, reply wire.Message) *guard.Review {
	r := x.config.Guard.Review(x.life, call, x.request.Method, reply)
	if r.Denial != nil {
		r.Reply, r.Notes = x.request.Refusal(codeBlocked, r.Denial.Reason), nil
	}
	return r
}

// serveOnDemand answers a call to one of the gateway's own tools.
func (x *exchange) serveOnDemand(name string) wire.Message {
	var result sdk.RawJSON
	var err error
	self, about := &tool{shownName: name}, details{}
	if name == ondemand.ReadOn {
		result, err = x.session.results.Answer(x.arguments, x.config.File.Results.MaxTokens)
	} else {
		x.session.gateway.settle(x.life)
		result, about["found"], err = x.config.shelf.Answer(x.life, name, x.arguments)
	}
	switch {
	case err != nil:
		return x.refuse(self, wire.CodeInvalidParams, invalid(err.Error()))
	case !x.record(self, audit.Event{Type: audit.ToolRouted, Arguments: x.shownArguments(), Details: about}):
		return x.unrecorded()
	case name == ondemand.ReadOn && x.config.File.Security.ScrubResponses && guard.HoldsPlaceholder(result):
		return x.withNotes(x.request.Reply(result), []string{guard.ScrubNote})
	}
	return x.request.Reply(result)
}
