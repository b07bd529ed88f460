package gateway

import (
	"maps"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// tasksExtension has methods of its own, which the gateway does not serve.
const tasksExtension = wire.MetaPrefix + "tasks"

// assumedOfProbe is added to what a client declares in server/discover, which may be less than it can do.
func assumedOfProbe() jsonio.Object { return jsonio.Object{"sampling": empty, "elicitation": empty} }

// assumedOfMany is what the servers of a shared gateway are told, as they start before any client has come.
func assumedOfMany() jsonio.Object {
	assumed := assumedOfProbe()
	assumed["extensions"] = sdk.RawJSON(`{"` + mcpapps.Extension + `":{"mimeTypes":["text/html;profile=mcp-app"]}}`)
	return assumed
}

func (x *exchange) noteCapabilities() {
	declared := jsonio.Object{}
	if x.request.Method == wire.MethodDiscover {
		declared = assumedOfProbe()
	}
	if maps.Copy(declared, x.capabilities); x.isModern && declared["roots"] != nil {
		declared["roots"] = sdk.RawJSON(`{"listChanged":true}`) // they become known later
	}
	x.session.gateway.noteCapabilities(declared, x.isModern)
}

// noteCapabilities keeps the first client's capabilities, as far as the gateway can relay them.
func (g *Gateway) noteCapabilities(declared jsonio.Object, isModern bool) {
	g.learnCapabilities.Do(func() {
		g.capabilities, g.roots.areOffered = jsonio.Object{}, isModern && declared["roots"] != nil
		for _, name := range []string{"sampling", "elicitation", "roots"} {
			if declared[name] != nil {
				g.capabilities[name] = declared[name]
			}
		}
		if extensions := extensionsIn(declared); len(extensions) > 0 {
			g.capabilities["extensions"] = jsonio.Encode(extensions)
		}
		close(g.knowsCapabilities)
	})
}

func extensionsIn(capabilities jsonio.Object) jsonio.Object {
	extensions := jsonio.ObjectOf(capabilities["extensions"])
	delete(extensions, tasksExtension)
	return extensions
}

// served returns the capabilities that a client is told of. A server that is still starting may have any of the client's extensions.
func (c *catalog) served(client jsonio.Object) map[string]any {
	changing, extensions := map[string]bool{"listChanged": true}, jsonio.Object{}
	served := map[string]any{
		"tools": changing, "prompts": changing, "resources": map[string]bool{"listChanged": true, "subscribe": true},
		"logging": empty, "completions": empty,
	}
	if len(c.starting) > 0 {
		extensions = extensionsIn(client)
	}
	if maps.Copy(extensions, c.extensions); len(extensions) > 0 {
		served["extensions"] = extensions
	}
	return served
}
