package hook

import (
	"cmp"
	"runtime"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// cursorWire cannot ask: Cursor's own list of approved commands and tools outranks that answer.
type cursorWire struct{}

func (cursorWire) read(m message, r *Request) {
	r.namesOnlyTool, r.commandMayBeName = true, true
	var roots []string
	if _ = jsonio.Decode(m.first("workspace_roots"), &roots); r.Dir == "" && len(roots) > 0 {
		if r.Dir = roots[0]; runtime.GOOS == "windows" && strings.Index(r.Dir, ":") == len("/c") {
			r.Dir = r.Dir[1:]
		}
	}
	r.Result = m.first("tool_output", "result_json", "output", "tool_response")
	if inner := m.text("tool_output", "result_json"); flawOfObject([]byte(inner)) == "" {
		r.Result = sdk.RawJSON(inner)
	}
	switch m.event() {
	case "beforeMCPExecution", "afterMCPExecution":
		r.IsMCP, r.Tool, r.Command, r.URL = true, r.Name, m.text("command"), m.text("url", "mcp_server_url")
	case "beforeShellExecution", "afterShellExecution":
		r.Name, r.Arguments = "Shell", m.asArguments("command")
	case "beforeReadFile":
		r.Name, r.Arguments = "Read", m.asArguments("file_path")
	default:
		if tool, isMCP := strings.CutPrefix(r.Name, "MCP:"); isMCP {
			r.IsMCP, r.Tool, r.CanWithhold = true, tool, true
		}
	}
	if r.IsMCP {
		r.Server = m.text("mcp_server_name")
	}
}

// asArguments returns nil if the member is missing.
func (m message) asArguments(key string) sdk.RawJSON {
	if !m.has(key) {
		return nil
	}
	return jsonio.Encode(jsonio.Object{key: m.first(key)})
}

// write always gives an object, as Cursor takes an empty output for a failure.
func (cursorWire) write(_ message, r Request, a Answer) []object {
	line := object{}
	switch {
	case a.Verdict == Deny && r.Moment == BeforeCall:
		line = object{"permission": "deny", "user_message": a.Reason, "agent_message": a.Reason}
	case a.Verdict == Deny:
		line["updated_mcp_tool_output"] = object{"content": []object{{"type": "text", "text": a.Reason}}, "isError": true}
	case r.Moment == ConversationStarts && a.ForUser != "":
		// Cursor may show no message at the start, so the model is asked to tell the user.
		line["user_message"] = a.ForUser
		line["additional_context"] = cmp.Or(a.ForModel, "mcp-checkup has a warning about this setup. Ask the user to run mcp-checkup.")
	default:
		setText(line, "additional_context", a.ForModel)
	}
	return []object{line}
}
