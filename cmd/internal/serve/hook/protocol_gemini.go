package hook

import (
	"cmp"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// geminiWire does not ask. That would turn a denial by Gemini CLI's own policy into a question, and hang a run without a user.
type geminiWire struct{}

func (geminiWire) read(m message, r *Request) {
	if server := (message{jsonio.ObjectOf(m.first("mcp_context"))}); len(server.Object) > 0 {
		r.IsMCP, r.Server, r.Tool, r.URL = true, server.Text("server_name"), server.Text("tool_name"), server.Text("url")
		var args []string
		if _ = jsonio.Decode(server.first("args"), &args); server.Text("command") != "" {
			r.Command = launch.Join(append([]string{server.Text("command")}, args...))
		}
	} else if name, isMCP := strings.CutPrefix(r.Name, "mcp_"); isMCP {
		r.splitName(name, "_")
	}
	r.Result, r.CanWithhold = m.first("tool_response"), true
	if m.event() == "" && m.has("tool_name") {
		r.Moment = map[bool]Moment{false: BeforeCall, true: AfterCall}[r.Result != nil]
	}
}

// write always gives an object, as Gemini CLI would otherwise take stderr for the answer.
func (geminiWire) write(m message, _ Request, a Answer) []object {
	line := object{}
	setText(line, "systemMessage", a.ForUser)
	if a.Verdict == Deny {
		line["decision"], line["reason"] = "deny", a.Reason
	} else if a.ForModel != "" {
		line["hookSpecificOutput"] = object{"hookEventName": cmp.Or(m.event(), "AfterTool"), "additionalContext": a.ForModel}
	}
	return []object{line}
}
