// Package ondemand keeps definitions and long results out of a model's context until it asks for them.
// The gateway and the proxy both serve its tools.
package ondemand

import (
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The names of the tools that it adds.
const (
	Find     = "find_tools"
	Call     = "call_tool"
	Describe = "describe_tools"
	ReadOn   = "read_result"
)

const mostFound = 50

// The definitions name no server or count, so that they never change and a prompt cache holds.
var definitions = map[string]string{
	Find: `"description":"Search all available tools, most of which are not listed. Describe one step of the task. ` +
		`Returns the best matches with their input schemas; run one with ` + Call + `.",` +
		`"inputSchema":{"type":"object","properties":{"query":{"type":"string"},` +
		`"limit":{"type":"integer","minimum":1,"maximum":` + strconv.Itoa(mostFound) + `}},"required":["query"]},` + readOnly,
	Call: `"description":"Run a tool that ` + Find + ` returned, with arguments that fit its input schema.",` +
		`"inputSchema":{"type":"object","properties":{"name":{"type":"string"},` +
		`"arguments":{"type":"object","additionalProperties":true}},"required":["name"]}`,
	Describe: `"description":"The other tools of this server are listed without their parameters and warnings. ` +
		`Get those here before you first use one, then call it by its name.",` +
		`"inputSchema":{"type":"object","properties":{"names":{"type":"array","items":{"type":"string"}}},` +
		`"required":["names"]},` + readOnly,
	ReadOn: `"description":"Read on in a result that was cut, with the id and offset from its last note.",` +
		`"inputSchema":{"type":"object","properties":{"id":{"type":"string"},"offset":{"type":"integer"}},` +
		`"required":["id","offset"]},` + readOnly,
}

const readOnly = `"annotations":{"readOnlyHint":true}`

// Options say what is loaded on demand. The zero value is nothing.
type Options struct {
	// Mode is [gatewayfile.Search], [gatewayfile.Names], or "" to list every tool whole.
	Mode          string
	AlwaysInclude []string
	// MaxTools is the number of results of a search that names no limit.
	MaxTools int
	// ResultTokens is the cap on a result, or 0.
	ResultTokens int
}

// Names returns the names of the tools that are added.
func (o Options) Names() []string {
	names := map[string][]string{gatewayfile.Search: {Find, Call}, gatewayfile.Names: {Describe}}[o.Mode]
	if o.ResultTokens > 0 {
		names = append(names, ReadOn)
	}
	return names
}

// Tools returns the definitions of the tools that are added.
func (o Options) Tools() (added []sdk.RawJSON) {
	for _, name := range o.Names() {
		added = append(added, sdk.RawJSON(`{"name":"`+name+`",`+definitions[name]+`}`))
	}
	return added
}

// Abridge returns what is listed of a tool that has these names, or nil. An MCP App finds its own tools only in the list.
func (o Options) Abridge(definition sdk.RawJSON, names ...string) sdk.RawJSON {
	app := mcpapps.Read(definition)
	switch {
	case o.Mode == "" || app.IsAppOnly() || wildcard.FitsAnyName(o.AlwaysInclude, names):
		// A client demands structured content of a tool with an output schema, and a result that is cut has none.
		if o.ResultTokens == 0 || !IsCapped(definition) {
			return definition
		}
		return WithoutOutputSchema(definition)
	case o.Mode == gatewayfile.Search:
		return nil
	}
	tool := jsonio.ObjectOf(WithoutOutputSchema(definition))
	if tool["inputSchema"] = sdk.RawJSON(`{"type":"object"}`); tool["description"] != nil {
		tool["description"] = jsonio.Encode(trim.OneLine(tool.Text("description")))
	}
	return jsonio.Encode(tool)
}

// WithoutOutputSchema returns a definition whose results a client takes in any shape.
func WithoutOutputSchema(definition sdk.RawJSON) sdk.RawJSON {
	const key = "outputSchema"
	object := jsonio.ObjectOf(definition)
	if object[key] == nil {
		return definition
	}
	delete(object, key)
	return jsonio.Encode(object)
}

// Unwrap returns the inner call of a call to [Call], and any other call as it is.
func (o Options) Unwrap(name string, arguments sdk.RawJSON) (_ string, _ sdk.RawJSON, wasWrapped bool) {
	if o.Mode != gatewayfile.Search || name != Call {
		return name, arguments, false
	}
	inner := jsonio.ObjectOf(arguments)
	// Models often write an object without a schema as a text.
	if text := inner.Text("arguments"); jsonio.IsValid([]byte(text)) {
		return inner.Text("name"), sdk.RawJSON(strings.TrimSpace(text)), true
	}
	return inner.Text("name"), inner["arguments"], true
}

// Renamed returns a definition under another name.
func Renamed(definition sdk.RawJSON, name string) sdk.RawJSON {
	object := jsonio.ObjectOf(definition)
	if object.Text("name") == name {
		return definition
	}
	object["name"] = jsonio.Encode(name)
	return jsonio.Encode(object)
}
