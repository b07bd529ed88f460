package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// stamp adds the user and the policy in force to an event.
func (c *Config) stamp(user string, event audit.Event) audit.Event {
	event.User, event.Policy, event.Packs = user, c.Digest, c.Packs
	return event
}

// record is for an event that no client has caused.
func (g *Gateway) record(event audit.Event) { g.store(g.config().stamp(g.Operator, event)) }

func (g *Gateway) store(events ...audit.Event) (isStored bool) {
	err := g.Usage.Audit.Record(events...)
	if err != nil {
		g.Log.Error("the audit cannot be written", "error", err)
	}
	return err == nil
}

// NoteWithheld records that a finding keeps a tool or a server from the clients.
func (g *Gateway) NoteWithheld(finding checkup.Finding) {
	about := details{"reason": finding.Summary, "withheld": true}
	g.record(audit.Event{Type: audit.PolicyDeny, Server: finding.Server, Tool: finding.Tool, Check: finding.Check, Details: about})
}

// NoteReload records that the file has changed, and why it is not in force if there is an error.
func (g *Gateway) NoteReload(err error) {
	about := details{"success": err == nil}
	if err != nil {
		about["reason"] = g.config().Guard.Masker.Log(err.Error())
		g.Log.Error("the changed file is not in force, and the earlier one stays", "why", about["reason"])
	} else {
		g.Log.Info("the changed file is in force")
	}
	g.record(audit.Event{Type: audit.Reload, Details: about})
}

// record completes the events of a request, and stores them. It takes a nil tool, and one with only a name or a server.
func (x *exchange) record(t *tool, events ...audit.Event) (isStored bool) {
	for i, event := range events {
		event.Session, event.Client, event.Call = x.session.id, x.client, x.id
		if t != nil {
			event.Tool = x.config.Guard.Masker.Text(t.shownName)
		}
		if t != nil && t.server != nil {
			event.Server = t.server.Name
		}
		if t != nil && t.offeredTool != nil && t.name != t.shownName {
			event.Details = maps.Collect(maps.All(event.Details))
			event.Details["own_name"] = t.facts.Name
		}
		events[i] = x.config.stamp(x.session.user, event)
	}
	return x.session.gateway.store(events...)
}

// shownArguments returns those of the call as the audit holds them, or nil.
func (x *exchange) shownArguments() sdk.RawJSON {
	if x.arguments == nil || !x.config.File.Security.AuditArguments {
		return nil
	}
	return scrub.ForRecord(x.arguments, x.config.Guard.Masker)
}

// unrecorded is the reply to a request that is not made, as it could not be recorded first.
func (x *exchange) unrecorded() wire.Message {
	return x.request.Refusal(wire.CodeInternalError, "the gateway cannot write its audit, so this request was not made; its log says why")
}

// recordOutcome ends the record of a request that was made. Its reply is passed on whatever happens here, as its work is done.
func (x *exchange) recordOutcome(t *tool, r *guard.Review, spent int, about details) {
	outcome := audit.Event{Type: audit.Outcome, Tokens: spent, Details: about}
	if about["success"] = len(r.Reply.Result) > 0 && !r.IsError; errors.Is(context.Cause(x.life), errCancelled) {
		outcome.Type = audit.Cancelled
	}
	if code := r.Reply.ErrorCode(); code != 0 {
		about["error"] = strconv.Itoa(code)
	} else if r.IsError {
		about["error"] = "tool_error"
	}
	x.record(t, append(r.Events, outcome)...)
	x.session.gateway.Usage.Spend(spent)
}

// refuse answers a request that goes no further.
func (x *exchange) refuse(t *tool, code int, why *guard.Denial) wire.Message {
	reason := x.config.Guard.Masker.Text(why.Reason)
	about := details{"reason": fmt.Sprintf("%.500s", reason)}
	maps.Copy(about, why.Figures)
	x.session.gateway.Log.Warn("refused", "tool", x.config.Guard.Masker.Text(cmp.Or(t, &tool{}).shownName), "why", about["reason"])
	x.record(t, audit.Event{Type: why.Event, Check: why.Check, Arguments: x.shownArguments(), Details: about})
	return x.request.Refusal(code, reason)
}
