package advice

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ClientLoads is what one client loads of the servers, now and when they are trimmed.
type ClientLoads struct{ Before, After loading.Client }

// loads gathers the servers as their clients get them.
type loads struct{ before, after []loading.Server }

// add records a server. It takes the shape of the proxy that already serves it, or nil.
func (l *loads) add(trimmed Trimmed, source engine.Source, uses []discover.Use, present *trim.Shape) {
	offering := func(tools []sdk.Tool) loading.Server {
		server := loading.Server{Server: trimmed.Server, Uses: uses, Surface: source.Surface}
		server.Tools, server.ServedTokens = slices.Clone(tools), nil
		for i := range server.Tools {
			server.Tools[i].ServedTokens = nil
		}
		server.MarkFiltered()
		return server
	}
	now := trimmed.Tools
	if present != nil {
		now = cost.MeasureServed(&sdk.Server{}, source, *present).Tools
	}
	l.before, l.after = append(l.before, offering(now)), append(l.after, offering(trimmed.Served))
}

func (l *loads) byClient() (clients []ClientLoads) {
	after := loading.ByClient(l.after, nil, nil)
	for i, before := range loading.ByClient(l.before, nil, nil) {
		clients = append(clients, ClientLoads{before, after[i]})
	}
	return clients
}
