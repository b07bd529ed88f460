package gateway

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// showsOnlyStructured is true of the clients that give a model a result's structured content in place of its text.
func (x *exchange) showsOnlyStructured() bool {
	return slices.ContainsFunc([]string{"claude-code", "codex-mcp-client", "Visual Studio Code"}, func(name string) bool {
		return strings.HasPrefix(x.client, name)
	})
}

// withNotes puts the gateway's notes on a tool's reply where this client's model reads them.
func (x *exchange) withNotes(reply wire.Message, notes []string) wire.Message {
	if reply = reply.WithNotes(wire.MethodCallTool, notes...); len(notes) == 0 || !x.showsOnlyStructured() {
		return reply
	}
	result := jsonio.ObjectOf(reply.Result)
	structured := result["structuredContent"]
	if structured == nil {
		return reply
	}
	members := jsonio.ObjectOf(structured)
	if structured[0] != '{' {
		members["result"] = structured
	}
	members["notes_from_gateway"] = jsonio.Encode(notes)
	result["structuredContent"] = jsonio.Encode(members)
	reply.Result = jsonio.Encode(result)
	return reply
}

// fitted returns the list of tools as this client needs it.
func (x *exchange) fitted(list sdk.RawJSON) sdk.RawJSON {
	// The servers of a shared gateway were told of MCP Apps, which this client may not know.
	hidesApps := x.session.gateway.IsShared && extensionsIn(x.capabilities)[mcpapps.Extension] == nil
	if !hidesApps && !x.showsOnlyStructured() {
		return list
	}
	var tools []sdk.RawJSON
	_ = jsonio.Decode(list, &tools)
	tools = slices.DeleteFunc(tools, func(tool sdk.RawJSON) bool { return hidesApps && mcpapps.Read(tool).IsAppOnly() })
	for i := 0; i < len(tools) && x.showsOnlyStructured(); i++ {
		tools[i] = ondemand.WithoutOutputSchema(tools[i]) // by which it would reject a result that has notes
	}
	return jsonio.Encode(tools)
}
