package hook

import "strings"

// copilotWire can always ask, as Copilot denies the call when nobody can answer.
type copilotWire struct{}

func (copilotWire) read(m message, r *Request) {
	r.Result, r.CanAsk, r.CanWithhold = m.first("tool_result", "toolResult", "error"), true, !m.has("error")
	// A hook that is listed as preToolUse, and not as PreToolUse, is not told its event.
	switch {
	case m.event() != "":
	case m.has("toolName") && r.Result != nil:
		r.Moment = AfterCall
	case m.has("toolName", "toolArgs"):
		r.Moment = BeforeCall
	case m.has("source"):
		r.Moment = ConversationStarts
	}
	// No tool of Copilot's own has a hyphen in its name.
	if strings.Contains(r.Name, "-") {
		r.splitName(r.Name, "-")
	}
}

func (copilotWire) write(_ message, r Request, a Answer) (lines []object) {
	if a.ForUser != "" {
		lines = append(lines, object{"type": "progress", "message": a.ForUser})
	}
	line := object{}
	switch {
	case a.Verdict != NoObjection && r.Moment == BeforeCall:
		line["permissionDecision"], line["permissionDecisionReason"] = decisions[a.Verdict], a.Reason
	case a.Verdict == Deny:
		line["modifiedResult"] = object{"resultType": "success", "textResultForLlm": a.Reason}
	default:
		setText(line, "additionalContext", a.ForModel)
	}
	return append(lines, unlessEmpty(line)...)
}
