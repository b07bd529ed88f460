package gateway

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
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

// refusal is why a request goes no further.
type refusal struct {
	event  string
	code   int
	reason string
}

func (x *exchange) callTool() wire.Message {
	g, name, arguments := x.session.gateway, x.params.Text("name"), x.params["arguments"]
	if g.router != nil && name == nameFind {
		return x.findTools(jsonio.ObjectOf(arguments))
	}
	if g.router != nil && name == nameCall {
		inner := jsonio.ObjectOf(arguments)
		name, arguments = inner.Text("name"), inner["arguments"]
		// Models often write an object without a schema as a text.
		if text := inner.Text("arguments"); jsonio.IsValid([]byte(text)) {
			arguments = sdk.RawJSON(strings.TrimSpace(text))
		}
	}
	if arguments == nil || string(arguments) == "null" {
		arguments = empty
	}
	unknown := func() *tool { return &tool{shownName: fmt.Sprintf("%.*s", longestName, g.mask(name))} }
	if fault := validate(name, arguments); fault != "" {
		return x.refuse(unknown(), refusal{audit.ValidationError, wire.CodeInvalidParams, fault})
	}
	c := g.lookUp(x.life, func(c *catalog) bool { return c.byName[name] != nil })
	t := c.byName[name]
	if t == nil {
		return x.refuse(unknown(), refusal{audit.ValidationError, codeUnknownTool, "Unknown tool: " + g.mask(name) + c.hintAt(name)})
	}
	for call := t.call(arguments); ; {
		decision := g.Guard.Decide(x.life, call, &x.session.history)
		if decision.Denial == nil && len(decision.Doubts) == 0 {
			return x.run(t, call, decision.Paths)
		}
		if decision.Denial == nil {
			decision.Denial, call.Approved = x.confirm(t, arguments, decision.Doubts), append(call.Approved, decision.Doubts...)
		}
		if decision.Denial != nil {
			return x.deny(t, decision.Denial)
		}
	}
}

// call takes a tool that has only its server for a resource or a prompt.
func (t *tool) call(arguments sdk.RawJSON) *guard.Call {
	call := &guard.Call{Server: t.server.Server, ShownName: t.shownName, Rule: t.rule, Arguments: arguments}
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
		return x.refuse(t, refusal{denial.Event, codeRateLimited, denial.Reason})
	}
	return x.refuse(t, refusal{denial.Event, codeBlocked, denial.Reason})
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

func (c *catalog) hintAt(name string) string {
	var names []string
	for _, t := range c.tools {
		if t.name == name {
			names = append(names, t.shownName)
		}
	}
	if names == nil {
		return c.stillStarting()
	}
	return "; several servers have it, so call " + strings.Join(names, " or ")
}

func (x *exchange) run(t *tool, call *guard.Call, paths []string) wire.Message {
	g, began := x.session.gateway, time.Now()
	settle := g.Guard.Watch(t.facts, paths, &x.session.history)
	reply := x.forward(t.server, wire.MethodCallTool, jsonio.Object{"name": jsonio.Encode(t.name), "arguments": call.Arguments})
	took := time.Since(began)

	r := x.review(t, call, reply)
	isSuccess := len(r.Reply.Result) > 0 && !r.IsError
	if len(r.Reply.Result) > 0 {
		if changed := settle(isSuccess); changed != "" {
			r.Reply.Result = guard.WithNote(r.Reply.Result, changed)
		}
	}
	event := x.event(t, audit.ToolCall, details{"duration_ms": float64(took.Microseconds()) / 1000, "success": isSuccess})
	if event.Tokens = tokens.Count(string(call.Arguments)) + tokens.Count(r.Text); errors.Is(context.Cause(x.life), errCancelled) {
		event.Type = audit.Cancelled
	}
	if g.File.Security.AuditAllCalls || t.rule.Action == gatewayfile.Audit || g.File.Budget.DailyLimit+t.server.TokenLimit > 0 {
		r.Events = append([]audit.Event{event}, r.Events...)
	}
	defer g.Guard.Spend(event.Tokens)
	return x.audited(r.Reply, r.Events)
}

// review puts a refusal in the place of a reply that is withheld, and completes the events.
func (x *exchange) review(t *tool, call *guard.Call, reply wire.Message) *guard.Review {
	r := x.session.gateway.Guard.Review(x.life, call, x.request.Method, reply)
	for i, event := range r.Events {
		r.Events[i] = x.event(t, event.Type, event.Details)
	}
	if r.Denial != nil {
		r.Reply = x.request.Refusal(codeBlocked, r.Denial.Reason)
	}
	return r
}

// event takes a nil tool, and one with only a name or a server.
func (x *exchange) event(t *tool, kind string, about details) audit.Event {
	event := audit.Event{Type: kind, Session: x.session.id, Details: about}
	if t == nil {
		return event
	}
	if event.Tool = t.masker().Text(t.shownName); t.server != nil {
		event.Server = t.server.Name
	}
	return event
}

// mask hides the secrets of every server, in a text that belongs to none.
func (g *Gateway) mask(text string) string {
	for _, s := range g.servers {
		text = s.Masker.Log(text)
	}
	return text
}

func (t *tool) masker() *mask.Masker {
	if t == nil || t.server == nil {
		return &mask.Masker{}
	}
	return t.server.Masker
}

func (x *exchange) refuse(t *tool, why refusal) wire.Message {
	reason := t.masker().Text(why.reason)
	event := x.event(t, why.event, details{"reason": fmt.Sprintf("%.500s", reason)})
	x.session.gateway.Log.Warn("refused", "tool", event.Tool, "why", event.Details["reason"])
	return x.audited(x.request.Refusal(why.code, reason), []audit.Event{event})
}

// audited returns a reply only once its events are stored.
func (x *exchange) audited(reply wire.Message, events []audit.Event) wire.Message {
	if len(events) == 0 {
		return reply
	}
	if err := x.session.gateway.Audit.Record(events...); err != nil {
		x.session.gateway.Log.Error("the audit cannot be written", "error", err)
		return x.request.Refusal(wire.CodeInternalError, "the gateway withholds the outcome of this request, because it cannot write its audit")
	}
	return reply
}
