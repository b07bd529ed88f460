package gateway

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/toolsearch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	nameFind = "find_tools"
	nameCall = "call_tool"

	mostFound = 50
)

// The definitions name no server or count, so that they never change and a prompt cache holds.
var routerTools = []sdk.RawJSON{
	sdk.RawJSON(`{"name":"` + nameFind + `","description":"Search all available tools, most of which are not listed. Describe one step of the task. ` +
		`Returns the best matches with their input schemas; run one with ` + nameCall + `.",` +
		`"inputSchema":{"type":"object","properties":{"query":{"type":"string"},"limit":{"type":"integer","minimum":1,"maximum":` + strconv.Itoa(mostFound) + `}},"required":["query"]},` +
		`"annotations":{"readOnlyHint":true}}`),
	sdk.RawJSON(`{"name":"` + nameCall + `","description":"Run a tool that ` + nameFind + ` returned, with arguments that fit its input schema.",` +
		`"inputSchema":{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"object","additionalProperties":true}},"required":["name"]}}`),
}

func (g *Gateway) isListed(t *tool) bool {
	pinned := g.File.Routing.AlwaysInclude
	return g.router == nil || wildcard.MatchesAny(pinned, t.shownName) || wildcard.MatchesAny(pinned, t.name)
}

// route leaves only the pinned tools in a catalog's list. The ranking reads the untrimmed text.
func (g *Gateway) route(c *catalog) {
	var listed []sdk.RawJSON
	indexed := make([]toolsearch.Tool, len(c.tools))
	for i, t := range c.tools {
		definition := jsonio.ObjectOf(t.original)
		if indexed[i] = (toolsearch.Tool{Name: t.shownName, Description: definition.Text("description"), InputSchema: definition["inputSchema"]}); g.isListed(t) {
			listed = append(listed, t.shown)
		}
	}
	g.router.SetTools(indexed)
	c.lists["tools"] = jsonio.Encode(append(listed, routerTools...))
}

func (x *exchange) findTools(arguments jsonio.Object) wire.Message {
	g, self := x.session.gateway, &tool{shownName: nameFind}
	limit := float64(g.File.Routing.MaxTools)
	if arguments.Text("query") == "" || arguments["limit"] != nil && string(arguments["limit"]) != "null" && (jsonio.Decode(arguments["limit"], &limit) != nil || limit < 1) {
		return x.refuse(self, refusal{audit.ValidationError, wire.CodeInvalidParams, "give a query, and as limit a number from 1"})
	}
	type match struct {
		Name        string      `json:"name"`
		Description string      `json:"description"`
		InputSchema sdk.RawJSON `json:"inputSchema"`
	}
	matches := []match{}
	g.settle(x.life)
	g.publishing.RLock()
	for _, i := range g.router.Find(x.life, fmt.Sprintf("%.2000s", arguments.Text("query")), int(min(limit, mostFound))) {
		t := g.catalog.Load().tools[i]
		definition := jsonio.ObjectOf(t.shown)
		if definition["inputSchema"] == nil {
			definition["inputSchema"] = sdk.RawJSON(`{"type":"object"}`)
		}
		matches = append(matches, match{t.shownName, definition.Text("description"), definition["inputSchema"]})
	}
	g.publishing.RUnlock()
	found := jsonio.Encode(map[string]any{"tools": matches})
	reply := x.request.Reply(jsonio.Encode(map[string]any{"content": []any{map[string]string{"type": "text", "text": string(found)}}, "structuredContent": found}))
	return x.audited(reply, []audit.Event{x.event(self, audit.ToolRouted, details{"found": len(matches)})})
}

// ShapeOf returns what a gateway with this file lists of a server. Its own tools count towards the first.
func ShapeOf(file *gatewayfile.File, server *gatewayfile.Server) trim.Shape {
	shape := trim.Shape{Level: trim.SpineLevel(file.Minifier.Level), Hides: func(tool string) bool {
		names := []string{tool, gatewayfile.Qualified(server.Name, tool)}
		isPinned := slices.ContainsFunc(names, func(name string) bool { return wildcard.MatchesAny(file.Routing.AlwaysInclude, name) })
		return file.Security.RuleFor(names...).Action == gatewayfile.Deny || file.Routing.Enabled && !isPinned
	}}
	if file.Routing.Enabled && slices.Index(file.Servers, server) == 0 {
		shape.Added = routerTools
	}
	return shape
}
