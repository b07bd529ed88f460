package wire

import (
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// WithNotes adds texts to a reply where a model reads them: as blocks of a tool's result, as contents of a resource, as messages of a
// prompt, or after an error's message.
func (m Message) WithNotes(method string, notes ...string) Message {
	for _, note := range notes {
		if m.Err() != nil {
			fault := jsonio.ObjectOf(m.Error)
			fault["message"] = jsonio.Encode(fault.Text("message") + "\n\n" + note)
			m.Error = jsonio.Encode(fault)
			continue
		}
		block := map[string]string{"type": "text", "text": note}
		switch method {
		case MethodCallTool:
			m.Result = withEntry(m.Result, "content", block)
		case "resources/read":
			m.Result = withEntry(m.Result, "contents", map[string]string{"uri": "mcp-checkup:note", "mimeType": "text/plain", "text": note})
		case "prompts/get":
			m.Result = withEntry(m.Result, "messages", map[string]any{"role": "user", "content": block})
		}
	}
	return m
}

func withEntry(result sdk.RawJSON, list string, entry any) sdk.RawJSON {
	object := jsonio.ObjectOf(result)
	var entries []sdk.RawJSON
	_ = jsonio.Decode(object[list], &entries)
	object[list] = jsonio.Encode(append(entries, jsonio.Encode(entry)))
	return jsonio.Encode(object)
}
