// Package gateway serves many servers as one, and guards and audits what passes.
package gateway

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/toolsearch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Options say what a gateway serves.
type Options struct {
	File *gatewayfile.File
	// Upstreams are those of the file's servers that may be started.
	Upstreams []Upstream
	// Live is nil if no list is judged.
	Live  *checkup.Live
	Guard *guard.Guard
	Audit *audit.Log
	// IsShared is true if there may be several clients.
	IsShared bool
	Identity wire.Identity
	Log      hclog.Logger
	// Show gets what a server writes outside the protocol.
	Show func(line string)
}

// Upstream is how one server is reached, and its lists judged.
type Upstream struct {
	*collect.Upstream
	Configured *gatewayfile.Server
	Policy     *proxy.Policy
}

// Gateway holds the servers, which all its sessions share.
type Gateway struct {
	Options
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
	started time.Time
	servers []*server
	router  *toolsearch.Router // nil unless routing is on

	// capabilities are what the servers are told of their client. The channel closes once they are known.
	capabilities      jsonio.Object
	knowsCapabilities chan struct{}
	learnCapabilities sync.Once

	catalog atomic.Pointer[catalog]
	// publishing keeps the router's tools and the catalog in step.
	publishing sync.RWMutex
	sessions   sync.Map // of *session
}

// Start starts the servers in the background. The caller must call [Gateway.Close].
func Start(options Options) (*Gateway, error) {
	g := &Gateway{Options: options, started: time.Now(), knowsCapabilities: make(chan struct{})}
	if err := g.Audit.Record(audit.Event{Type: audit.Startup, Details: details{"version": g.Identity.Version, "servers": len(g.Upstreams)}}); err != nil {
		return nil, err
	}
	for _, configured := range g.File.Servers {
		if reason := configured.Resolved.Reason; reason != "" {
			g.Log.Warn("a server is not served", "server", configured.Name, "why", reason)
			g.record(audit.Event{Type: audit.PolicyDeny, Server: configured.Name, Details: details{"reason": reason}})
		}
	}
	g.life, g.end = context.WithCancel(context.Background())
	if routing := g.File.Routing; routing.Enabled {
		g.router = toolsearch.New(g.life, toolsearch.Options{Model: routing.EmbeddingModel, EmbeddingsURL: routing.EmbeddingsURL, APIKey: routing.EmbeddingsKey, Log: g.Log})
	}
	if g.IsShared {
		g.noteCapabilities(assumedCapabilities())
	}
	g.catalog.Store(&catalog{changed: make(chan struct{})})
	for _, upstream := range g.Upstreams {
		g.servers = append(g.servers, newServer(g, upstream))
	}
	if g.Live != nil {
		g.Live.OnChange = func(i int) { g.servers[i].whileUp((*conn).relist) }
	}
	for _, server := range g.servers {
		g.running.Go(server.supervise)
	}
	g.publish()
	return g, nil
}

type details = map[string]any

var empty = sdk.RawJSON("{}")

func assumedCapabilities() jsonio.Object {
	return jsonio.Object{"sampling": empty, "elicitation": empty}
}

// noteCapabilities keeps those of the first client that the gateway can stand in for.
func (g *Gateway) noteCapabilities(declared jsonio.Object) {
	g.learnCapabilities.Do(func() {
		g.capabilities = jsonio.Object{}
		for _, name := range []string{"sampling", "elicitation", "roots"} {
			if declared[name] != nil {
				g.capabilities[name] = declared[name]
			}
		}
		close(g.knowsCapabilities)
	})
}

func (g *Gateway) eachSession(visit func(*session)) {
	g.sessions.Range(func(key, _ any) bool {
		visit(key.(*session))
		return true
	})
}

// record is for an event on which no reply waits.
func (g *Gateway) record(event audit.Event) {
	if err := g.Audit.Record(event); err != nil {
		g.Log.Error("the audit cannot be written", "error", err)
	}
}

// Close ends the servers.
func (g *Gateway) Close() {
	g.end()
	g.running.Wait()
	g.record(audit.Event{Type: audit.Shutdown})
}
