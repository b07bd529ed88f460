package hook

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// claudeWire is Claude Code's protocol, on which those of Codex and VS Code are modelled.
type claudeWire struct{}

func (claudeWire) read(m message, r *Request) {
	if name, isMCP := strings.CutPrefix(r.Name, "mcp__"); isMCP {
		r.splitName(name, "__")
		// The name has an underscore for each odd character of the server's.
		if server := jsonio.ObjectOf(m.first("mcp_server")).Text("name"); server != "" {
			if r.Server = server; len(name) > len(server) && strings.HasPrefix(name[len(server):], "__") {
				r.Tool = name[len(server)+len("__"):]
			}
		}
	}
	r.Result, r.CanWithhold = m.first("tool_response", "error"), m.event() == "PostToolUse"
	asksUser := slices.Contains([]string{"", "default", "acceptEdits", "plan", "auto"}, m.text("permission_mode"))
	r.CanAsk = asksUser && os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0"
}

func (claudeWire) write(m message, r Request, a Answer) []object {
	line := claudeShape(m, r, a)
	if r.Moment == AfterCall && a.Verdict == Deny {
		line["hookSpecificOutput"] = object{"hookEventName": m.event(), "updatedToolOutput": withheldOutput(r, a.Reason)}
		if r.IsMCP || r.Name == "" { // the reason is then all of the result
			delete(line, "decision")
			delete(line, "reason")
		}
	}
	return unlessEmpty(line)
}

func claudeShape(m message, r Request, a Answer) object {
	line, specific := object{}, object{}
	setText(line, "systemMessage", a.ForUser)
	setText(specific, "additionalContext", a.ForModel)
	if a.Verdict != NoObjection && r.Moment == BeforeCall {
		specific["permissionDecision"], specific["permissionDecisionReason"] = decisions[a.Verdict], a.Reason
	} else if a.Verdict == Deny {
		line["decision"], line["reason"] = "block", a.Reason
	}
	if len(specific) > 0 {
		specific["hookEventName"], line["hookSpecificOutput"] = cmp.Or(m.event(), "PreToolUse"), specific
	}
	return line
}

// withheldOutput keeps the shape of an own tool's result, because Claude Code shows the original in place of any other.
func withheldOutput(r Request, reason string) any {
	var result any
	switch {
	case r.Name == "Bash":
		return object{"stdout": reason, "stderr": "", "interrupted": false}
	case r.Name == "Read":
		path := jsonio.ObjectOf(r.Arguments).Text("file_path")
		return object{"type": "text", "file": object{"filePath": path, "content": reason, "numLines": 1, "startLine": 1, "totalLines": 1}}
	case r.IsMCP, r.Name == "", jsonio.Decode(r.Result, &result) != nil, result == nil:
		return reason
	}
	return withoutTexts("", result)
}

// longestShapeWord bounds a value, such as files_with_matches, that says which shape a result has.
const longestShapeWord = 24

func withoutTexts(key string, value any) any {
	switch value := value.(type) {
	case object:
		for key, member := range value {
			value[key] = withoutTexts(key, member)
		}
	case []any:
		return []any{}
	case string:
		namesShape := slices.Contains([]string{"type", "mode", "status", "kind", "operation"}, key)
		if value != "" && (!namesShape || len(value) > longestShapeWord || strings.Contains(value, " ")) {
			return "[withheld by mcp-checkup]"
		}
	}
	return value
}

// codexWire cannot ask: Codex takes that answer for a failure of the hook.
type codexWire struct{}

func (codexWire) read(m message, r *Request) {
	if name, isMCP := strings.CutPrefix(r.Name, "mcp__"); isMCP {
		r.splitName(name, "__")
	}
	r.Result, r.CanWithhold = m.first("tool_response"), true
}

func (codexWire) write(m message, r Request, a Answer) []object {
	return unlessEmpty(claudeShape(m, r, a))
}

// vscodeWire does not ask, since a request does not say whether VS Code approves all by itself.
type vscodeWire struct{}

// read tells no server, because VS Code shortens its name.
func (vscodeWire) read(m message, r *Request) {
	r.IsMCP, r.Result = strings.HasPrefix(r.Name, "mcp_"), m.first("tool_response")
	r.usesServersOwnName = true
}

func (vscodeWire) write(m message, r Request, a Answer) []object {
	return unlessEmpty(claudeShape(m, r, a))
}
