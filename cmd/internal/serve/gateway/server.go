package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	firstBackoff   = 200 * time.Millisecond
	longestBackoff = 30 * time.Second
	// A first start may have to download the server.
	startLimit = 2 * time.Minute
)

// server keeps one upstream running.
type server struct {
	*guard.Server
	gateway  *Gateway
	upstream *Upstream
	life     context.Context
	end      context.CancelFunc
	// ended is closed when the server has stopped. replaces is the ended channel of the server that it replaces, or nil.
	ended, replaces chan struct{}
	inUse           sync.WaitGroup
	offer           atomic.Pointer[offer] // nil until it has first been up
	// isShadowed is true once the log has said that another server holds one of its resources.
	isShadowed atomic.Bool

	mutex sync.Mutex
	conn  *conn
	// failure is set while the last start has failed. changed is closed when it or conn changes.
	failure    error
	isRetired  bool
	successor  *server
	hasSettled bool
	changed    chan struct{}
	subscribed map[string]bool
}

func newServer(g *Gateway, upstream *Upstream) *server {
	s := &server{
		Server: &guard.Server{Server: upstream.Configured, Masker: upstream.Source(nil).Masker}, gateway: g, upstream: upstream,
		ended: make(chan struct{}), changed: make(chan struct{}), subscribed: map[string]bool{},
	}
	s.life, s.end = context.WithCancel(g.life)
	s.NoteRoots(nil)
	return s
}

func (s *server) supervise() {
	defer close(s.ended)
	if s.replaces != nil { // the two might want the same port or lock
		<-s.replaces
	}
	g := s.gateway
	for backoff := firstBackoff; s.life.Err() == nil; backoff = min(2*backoff, longestBackoff) {
		began := time.Now()
		wasUp, err := s.run()
		if s.life.Err() != nil {
			return
		}
		if wasUp && time.Since(began) > longestBackoff {
			backoff = firstBackoff
		}
		reason := s.upstream.Explain(err)
		g.Log.Warn("a server is down", "why", reason, "next_try_in", backoff)
		g.record(audit.Event{Type: audit.ServerDisconnect, Server: s.Name, Details: details{"reason": reason}})
		if !wasUp {
			s.setState(nil, errors.New(reason))
			g.publish()
		}
		select {
		case <-time.After(backoff):
		case <-s.life.Done():
		}
	}
}

// use returns the server that takes a request, which the caller ends with inUse.Done.
func (s *server) use() (*server, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.successor != nil:
		return s.successor.use()
	case s.isRetired:
		return nil, fmt.Errorf("%s is no longer served", s.Name)
	}
	s.inUse.Add(1)
	return s, nil
}

// takePlaceOf makes a changed server's start like a restart: the old lists stand until it has its own.
func (s *server) takePlaceOf(old *server) {
	old.mutex.Lock()
	defer old.mutex.Unlock()
	s.offer.Store(old.offer.Load())
	s.replaces, s.hasSettled, s.subscribed, old.successor = old.ended, s.offer.Load() != nil, maps.Clone(old.subscribed), s
}

// retire ends a server that has left the catalog, once its open requests are answered.
func (s *server) retire() {
	s.mutex.Lock()
	s.isRetired = true
	policy, isReplaced := s.upstream.Policy, s.successor != nil
	s.mutex.Unlock()
	s.inUse.Wait()
	s.end()
	if <-s.ended; policy != nil && !isReplaced {
		policy.Live.Remove(s.gateway.life, policy.Server)
	}
}

// run returns when the server has gone.
func (s *server) run() (wasUp bool, err error) {
	g := s.gateway
	c, err := dial(s)
	if err != nil {
		return false, err
	}
	defer c.proxy.Close()
	select {
	case <-g.knowsCapabilities:
	case <-c.proxy.Done():
		return false, c.proxy.Err()
	case <-s.life.Done():
		return false, nil
	}
	starting, cancel := context.WithTimeoutCause(s.life, max(startLimit, s.Timeout.Duration()), errors.New("it did not start in time"))
	defer cancel()
	if err = c.greet(starting); err == nil {
		err = s.readOffer(starting, c)
	}
	if err != nil {
		return false, err
	}
	s.setState(c, nil)
	g.publish()
	g.record(audit.Event{Type: audit.ServerConnect, Server: s.Name, Details: details{"protocol": s.Masker.Text(c.protocol)}})
	s.renewSubscriptions(c)
	for {
		select {
		case <-c.listChanged:
			listing, cancel := context.WithTimeout(s.life, s.Timeout.Duration())
			if err := s.readOffer(listing, c); err != nil {
				g.Log.Warn("a changed list cannot be read", "why", s.upstream.Explain(err))
			}
			cancel()
			g.publish()
		case <-c.hung:
			s.setState(nil, nil)
			return true, errors.New("it answers nothing any more")
		case <-c.proxy.Done():
			s.setState(nil, nil)
			return true, c.proxy.Err()
		case <-s.life.Done():
			return true, nil
		}
	}
}

func (s *server) setState(c *conn, failure error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.conn, s.failure, s.hasSettled = c, failure, true
	close(s.changed)
	s.changed = make(chan struct{})
}

// connection waits for a restart, unless one has just failed.
func (s *server) connection(ctx context.Context) (*conn, error) {
	var patience <-chan time.Time
	for {
		s.mutex.Lock()
		c, failure, changed := s.conn, s.failure, s.changed
		s.mutex.Unlock()
		switch {
		case failure != nil:
			return nil, failure
		case c != nil && c.proxy.Err() == nil:
			return c, nil
		case patience == nil:
			patience = time.After(s.Timeout.Duration())
		}
		select {
		case <-changed:
		case <-patience:
			return nil, fmt.Errorf("%s is being restarted, and is not up yet", s.Name)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// whileUp visits the connection, if there is one.
func (s *server) whileUp(visit func(*conn)) {
	s.mutex.Lock()
	c := s.conn
	s.mutex.Unlock()
	if c != nil {
		visit(c)
	}
}

// withholds returns the check by which the latest verdict keeps a tool from the clients, or "". The tool "" stands for the whole server.
func (s *server) withholds(tool string) string {
	if s.upstream.Policy == nil {
		return ""
	}
	check, err := s.upstream.Policy.Withholds(tool)
	if err != nil {
		return "checks"
	}
	return check
}

// judgedTools returns those that the checks last saw, withheld or not.
func (s *server) judgedTools() []sdk.Tool {
	if s.upstream.Policy == nil {
		return nil
	}
	return s.upstream.Policy.Live.Facts(s.upstream.Policy.Server).Tools
}
