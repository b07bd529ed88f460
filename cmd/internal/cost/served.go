package cost

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Served returns a server as its client pays for it. Behind our proxy, that is with fewer and lighter tools.
func Served(server sdk.Server) sdk.Server {
	if server.ServedTokens == nil {
		return server
	}
	server.Tokens = server.ServedTokens
	server.Tools = slices.DeleteFunc(slices.Clone(server.Tools), func(tool sdk.Tool) bool { return tool.ServedTokens == nil })
	for i, tool := range server.Tools {
		server.Tools[i].Tokens = *tool.ServedTokens
	}
	return server
}

// Saving returns the dollars that the smaller tools save in a session, without caching and whatever the overhead.
func (m Model) Saving(before, after sdk.Tokens, turns int) float64 {
	was, _ := m.dollars(fieldInput, m.tokensOf(before))
	now, _ := m.dollars(fieldInput, m.tokensOf(after))
	return round((was-now)*float64(turns), 6)
}

// MeasureServed adds to a server the weights of what a proxy of this shape serves of it, and returns the server as that shows it.
func MeasureServed(server *sdk.Server, source engine.Source, shape trim.Shape) sdk.Server {
	source.Surface = &engine.Surface{Tools: shape.Tools(source.Surface.Tools)}
	served := engine.NewInventory([]engine.Source{source}, nil).Servers[0]
	server.ServedTokens = served.Tokens
	rest := served.Tools // some of its tools, in their order
	for i, tool := range server.Tools {
		if len(rest) > 0 && rest[0].Name == tool.Name {
			server.Tools[i].ServedTokens, rest = &rest[0].Tokens, rest[1:]
		} else {
			server.Tools[i].OnDemand = shape.Shows(tool.Name)
		}
	}
	return served
}
