package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// session is one client's connection. On HTTP, all modern clients of a user share one.
type session struct {
	gateway  *Gateway
	id       string
	user     string
	send     clientside.Send
	life     context.Context
	end      context.CancelFunc
	history  guard.History
	results  ondemand.Results
	requests atomic.Int64
	// isInitialized is true for a legacy client, which is told of changes unasked.
	isInitialized atomic.Bool
	lastID        atomic.Int64
	open          wire.Pending[*exchange]         // the client's requests
	asked         wire.Pending[chan wire.Message] // ours to a legacy client
	paused        wire.Pending[chan wire.Message] // ours to a modern client, by their requestState

	mutex        sync.Mutex
	capabilities jsonio.Object
	client       string
	breakers     map[breakerKey]breaker
	listeners    map[*listener]bool
	subscribed   map[string]bool
	// listed holds the lists that the client has seen, by their keys.
	listed map[string]sdk.RawJSON
}

// Connect starts a client's session.
func (g *Gateway) Connect(user string, send clientside.Send) (clientside.Session, error) {
	s := &session{
		gateway: g, id: strings.ToLower(rand.Text()[:12]), user: user, send: send, breakers: map[breakerKey]breaker{},
		listeners: map[*listener]bool{}, subscribed: map[string]bool{}, listed: map[string]sdk.RawJSON{},
	}
	s.life, s.end = context.WithCancel(g.life)
	g.sessions.Store(s, nil)
	return s, nil
}

func (s *session) Done() <-chan struct{} { return s.life.Done() }
func (s *session) Err() error            { return s.life.Err() }
func (s *session) Finish()               {}

func (s *session) Close() {
	s.gateway.sessions.Delete(s)
	s.end()
}

// Handle never waits for a server.
func (s *session) Handle(incoming wire.Message) {
	switch {
	case incoming.Method == "":
		if answer := s.asked.Take(incoming.ID); answer != nil {
			answer <- incoming
		}
	case incoming.IsRequest():
		s.begin(incoming)
	case incoming.Method == wire.MethodInitialized:
		s.isInitialized.Store(true)
	case incoming.Method == wire.MethodCancelled:
		if x := s.open.Find(incoming.Cancelled()); x != nil {
			x.cancel(errCancelled)
		}
	case incoming.Method == "notifications/roots/list_changed" && !s.gateway.IsShared:
		s.gateway.cache.clear(0)
		for _, server := range s.gateway.config().servers {
			go server.whileUp(func(c *conn) { c.proxy.Handle(incoming) })
		}
	}
}

var errCancelled = errors.New("the client cancelled it")

// ask sends a request to a legacy client.
func (s *session) ask(ctx context.Context, method string, params sdk.RawJSON) (sdk.RawJSON, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, errNoAnswer)
	defer cancel()
	request := wire.Message{ID: fmt.Appendf(nil, `"gateway-%d"`, s.lastID.Add(1)), Method: method, Params: params}
	answer := make(chan wire.Message, 1)
	s.asked.Add(request.ID, answer)
	defer s.asked.Take(request.ID)
	s.send(request)
	select {
	case reply := <-answer:
		return reply.Result, reply.Err()
	case <-ctx.Done():
		s.send(request.Cancellation())
		return nil, context.Cause(ctx)
	}
}
