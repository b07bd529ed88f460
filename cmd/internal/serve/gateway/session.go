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
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// session is one client's connection. On HTTP, all modern clients share one.
type session struct {
	gateway *Gateway
	id      string
	send    clientside.Send
	life    context.Context
	end     context.CancelFunc
	history history
	files   watchedFiles
	// isInitialized is true for a legacy client, which is told of changes unasked.
	isInitialized atomic.Bool
	lastID        atomic.Int64

	mutex        sync.Mutex
	capabilities jsonio.Object
	open         map[string]*exchange         // by the id of the request that awaits a reply
	answers      map[string]chan wire.Message // by the id of our request, or by a requestState
	listeners    map[*listener]bool
	subscribed   map[string]bool
	// listed holds the lists that the client has seen, by their keys.
	listed map[string]sdk.RawJSON
}

// Open starts a client's session.
func (g *Gateway) Open(send clientside.Send) (clientside.Session, error) {
	s := &session{
		gateway: g, id: strings.ToLower(rand.Text()[:12]), send: send, open: map[string]*exchange{}, answers: map[string]chan wire.Message{},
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
		s.deliver(wire.IDKey(incoming.ID), incoming)
	case incoming.IsRequest():
		s.begin(incoming)
	case incoming.Method == wire.MethodInitialized:
		s.isInitialized.Store(true)
	case incoming.Method == wire.MethodCancelled:
		s.mutex.Lock()
		x := s.open[wire.IDKey(incoming.Cancelled())]
		s.mutex.Unlock()
		if x != nil {
			x.cancel(errCancelled)
		}
	case incoming.Method == "notifications/roots/list_changed" && !s.gateway.IsShared:
		for _, server := range s.gateway.servers {
			go server.whileUp(func(c *conn) { c.proxy.Handle(incoming) })
		}
	}
}

var errCancelled = errors.New("the client cancelled it")

// deliver reports whether something awaited the message.
func (s *session) deliver(key string, incoming wire.Message) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	awaiting := s.answers[key]
	if delete(s.answers, key); awaiting != nil {
		awaiting <- incoming
	}
	return awaiting != nil
}

func (s *session) expect(key string) (answer <-chan wire.Message, forget func()) {
	awaiting := make(chan wire.Message, 1)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.answers[key] = awaiting
	return awaiting, func() { s.deliver(key, wire.Message{}) }
}

// ask sends a request to a legacy client.
func (s *session) ask(ctx context.Context, method string, params sdk.RawJSON) (sdk.RawJSON, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, errNoAnswer)
	defer cancel()
	request := wire.Message{ID: fmt.Appendf(nil, `"gateway-%d"`, s.lastID.Add(1)), Method: method, Params: params}
	answer, forget := s.expect(wire.IDKey(request.ID))
	defer forget()
	s.send(request)
	select {
	case reply := <-answer:
		return reply.Result, reply.Err()
	case <-ctx.Done():
		s.send(request.Cancellation())
		return nil, context.Cause(ctx)
	}
}
