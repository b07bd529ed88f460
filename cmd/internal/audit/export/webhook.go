package export

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// The formats of a [Webhook].
const (
	JSON    = "json"
	Slack   = "slack"
	Discord = "discord"
)

// The names that stand for several types of event.
const (
	Security    = "security"
	toolBlocked = "tool_blocked"
	// allAlerts leaves out plain calls, as it does in Spine, so that an old file floods no channel.
	allAlerts  = "all"
	everything = "*"
)

// EventNames returns all that a [Webhook] can ask for.
func EventNames() []string {
	onlyInSpine := []string{"tool_response", "file_changed", "state_pin"}
	names := slices.DeleteFunc(audit.Types(), func(name string) bool { return slices.Contains(onlyInSpine, name) })
	return slices.Compact(slices.Sorted(slices.Values(append(names, audit.Outcome, Security, toolBlocked, allAlerts, everything))))
}

// Webhook is an address that is told of some events.
type Webhook struct {
	Endpoint
	Events []string
	Format string
}

// alertNames returns those of Spine's names that fit an event, the narrowest first.
func alertNames(e *entry) []string {
	switch e.Type {
	case audit.RateLimited, audit.BudgetWarn, audit.BudgetExceeded:
		return []string{e.Type}
	case audit.PolicyDeny, audit.PathViolation, audit.CommandInjection:
		return []string{toolBlocked, Security}
	case audit.InjectionDetected, audit.SecretDetected:
		return []string{Security}
	}
	return nil
}

// nameOf returns the name under which the hook has asked for an event, or "".
func (w Webhook) nameOf(e *entry) string {
	if slices.Contains(w.Events, e.Type) || slices.Contains(w.Events, everything) {
		return e.Type
	}
	for _, name := range alertNames(e) {
		if slices.Contains(w.Events, name) || slices.Contains(w.Events, allAlerts) {
			return name
		}
	}
	return ""
}

func (w Webhook) wants(e *entry) bool { return w.nameOf(e) != "" }

func (Webhook) rejected([]byte) int64 { return 0 }

// batching joins events for a chat, which takes about one message a second. Spine's receivers expect one event in a request.
func (w Webhook) batching() (int, time.Duration) {
	if w.Format == JSON {
		return 1, 0
	}
	return eventsInMessage, 200 * time.Millisecond
}

func (w Webhook) encode(batch []*entry) (string, []byte, error) {
	var message object
	switch w.Format {
	case Slack:
		message = w.slackMessage(batch)
	case Discord:
		message = w.discordMessage(batch)
	default:
		message = w.payload(batch[0])
	}
	body, err := jsonio.EncodeStable(message)
	return "application/json", []byte(strings.ToValidUTF8(string(body), "\uFFFD")), err
}

type object = map[string]any

func title(e *entry) string { return "mcp-checkup: " + strings.ReplaceAll(e.Type, "_", " ") }

// lines describe an event for a person. The reason is last, as it is the one to cut.
func (w Webhook) lines(e *entry) (lines []string) {
	reason, _ := e.shownDetails(w.WithArguments)["reason"].(string)
	for _, field := range [][2]string{
		{"Tool", e.Tool}, {"Server", e.Server}, {"User", e.User}, {"Check", e.Check}, {"Session", e.Session}, {"Reason", reason},
	} {
		if field[1] != "" {
			lines = append(lines, field[0]+": "+inert.Line(field[1]))
		}
	}
	return lines
}

// payload has the keys of Spine's, and ours beside them.
func (w Webhook) payload(e *entry) object {
	details := e.shownDetails(w.WithArguments)
	reason, _ := details["reason"].(string)
	payload := object{
		"event": w.nameOf(e), "title": title(e), "detail": cmp.Or(strings.Join(w.lines(e), "\n"), e.Type), "source": "mcp-checkup",
		"tool_name": e.Tool, "reason": reason, "severity": severity(e),
		"type": e.Type, "time": e.at.UTC().Format(time.RFC3339Nano), "server_name": e.Server, "session_id": e.Session, "call": e.Call,
		"user": e.User, "client": e.Client, "policy": e.Policy, "check": e.Check, "tokens": e.Tokens, "details": details,
	}
	if e.Type == audit.BudgetWarn || e.Type == audit.BudgetExceeded {
		maps.Copy(payload, budgetOf(e))
	}
	if w.WithArguments && e.Arguments != nil {
		payload["arguments"] = e.Arguments
	}
	return payload
}

func severity(e *entry) string {
	switch {
	case e.isRefusal():
		return "high"
	case alertNames(e) != nil:
		return "medium"
	}
	return "low"
}

// budgetOf returns nil if the budget could not be read.
func budgetOf(e *entry) object {
	spent, _ := e.Details["spent"].(int)
	limit, _ := e.Details["limit"].(int)
	if limit <= 0 {
		return nil
	}
	return object{"tokens_used": spent, "tokens_limit": limit, "usage_pct": min(float64(spent)/float64(limit), 1)}
}
