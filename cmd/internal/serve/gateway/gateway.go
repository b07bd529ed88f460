// Package gateway serves many servers as one, and guards and audits what passes.
package gateway

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Options are what stays as long as a gateway runs.
type Options struct {
	Usage *guard.Usage
	// Operator is the user of the events that no client has caused.
	Operator string
	// IsShared is true if there may be several clients.
	IsShared bool
	Identity wire.Identity
	Log      hclog.Logger
	// Show gets what a server writes outside the protocol.
	Show func(line string)
}

// Gateway holds the servers, which all its sessions share.
type Gateway struct {
	Options
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
	// serving answers the clients' requests, and sending writes to the servers, which needs far less stack.
	serving, sending *workers
	cache            cache
	roots            modernRoots

	// capabilities are what the servers are told of their client. The channel closes once they are known.
	capabilities      jsonio.Object
	knowsCapabilities chan struct{}
	learnCapabilities sync.Once

	// catalog has the config from which it was made, so that a request sees the two in step.
	catalog    atomic.Pointer[catalog]
	publishing sync.Mutex
	sessions   sync.Map // of *session
}

// Open records the start of a gateway, which serves nothing until [Gateway.Apply]. The caller must call [Gateway.Close].
func Open(first *Config, options Options) (*Gateway, error) {
	g := &Gateway{Options: options, knowsCapabilities: make(chan struct{}), roots: modernRoots{known: make(chan struct{})}}
	g.catalog.Store(&catalog{Config: first, changed: make(chan struct{})})
	startup := audit.Event{Type: audit.Startup, Details: details{"version": g.Identity.Version, "servers": len(first.Upstreams)}}
	if err := g.Usage.Audit.Record(first.stamp(g.Operator, startup)); err != nil {
		return nil, err
	}
	g.life, g.end = context.WithCancel(context.Background())
	g.serving, g.sending = newWorkers(g.life.Done()), newWorkers(g.life.Done())
	if g.IsShared {
		g.noteCapabilities(assumedOfMany(), false)
	}
	return g, nil
}

type details = map[string]any

var empty = sdk.RawJSON("{}")

// config returns the configuration in force.
func (g *Gateway) config() *Config { return g.catalog.Load().Config }

func (g *Gateway) eachSession(visit func(*session)) {
	g.sessions.Range(func(key, _ any) bool {
		visit(key.(*session))
		return true
	})
}

// Disconnect ends the sessions of these users.
func (g *Gateway) Disconnect(users []string) {
	g.eachSession(func(s *session) {
		if slices.Contains(users, s.user) {
			s.Close()
		}
	})
}

// Relist has the lists of a server read again. The number is that of its verdict.
func (g *Gateway) Relist(number int) {
	for _, s := range g.config().servers {
		if s.upstream.Policy != nil && s.upstream.Policy.Server == number {
			s.whileUp((*conn).relist)
		}
	}
}

// Close ends the servers.
func (g *Gateway) Close() {
	g.end()
	g.running.Wait()
	g.record(audit.Event{Type: audit.Shutdown})
}
