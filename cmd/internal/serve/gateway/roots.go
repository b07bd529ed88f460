package gateway

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	methodRoots = "roots/list"
	// rootsLimit is less than the minute for which servers usually wait for an answer.
	rootsLimit = 50 * time.Second
	// rootsUptake is for the server to act on its roots, of which it gives no sign.
	rootsUptake = 100 * time.Millisecond
)

// modernRoots are those of a modern client. A legacy server asks for them at its start, but that client can be asked only within a call.
type modernRoots struct {
	areOffered bool
	// known is closed once result is set.
	known  chan struct{}
	learn  sync.Once
	result sdk.RawJSON
}

// rootsRequest is a server's wish for the roots, until it has them.
type rootsRequest struct {
	// isHeld is false once the server was refused, and must be told to ask again.
	isHeld   atomic.Bool
	answered chan struct{}
	// shared is closed when calls may go on.
	shared  chan struct{}
	sharing sync.Once
}

// awaitRoots holds a server's request until the client's first call. It gives up if the server lists nothing meanwhile.
func (c *conn) awaitRoots() (result sdk.RawJSON, answered func(), err error) {
	roots := &c.server.gateway.roots
	c.wantsRoots.CompareAndSwap(nil, &rootsRequest{answered: make(chan struct{}, 1), shared: make(chan struct{})})
	wish := c.wantsRoots.Load()
	wish.isHeld.Store(true)
	for began, wasBlocked := time.Now(), false; ; {
		select {
		case <-roots.known:
			return roots.result, func() { signal(wish.answered) }, nil
		case <-c.proxy.Done():
			return nil, func() {}, c.proxy.Err()
		case <-time.After(500 * time.Millisecond):
		}
		isBlocked := slices.ContainsFunc(c.pending.All(), func(p *pending) bool { return p.exchange == nil })
		if isBlocked && wasBlocked || time.Since(began) > rootsLimit {
			wish.isHeld.Store(false)
			return nil, func() {}, errors.New("the client can name its roots only within a call")
		}
		wasBlocked = isBlocked
	}
}

// shareRoots asks the client for its roots if a server wants them, before the first call to that server.
func (x *exchange) shareRoots(c *conn) {
	wish, roots := c.wantsRoots.Load(), &x.session.gateway.roots
	if wish == nil {
		return
	}
	isFirst := false
	if wish.sharing.Do(func() { isFirst = true }); !isFirst {
		await(wish.shared, 5*time.Second)
		return
	}
	defer close(wish.shared)
	if !await(roots.known, 0) {
		result, err := x.ask(methodRoots, nil)
		if err != nil {
			c.wantsRoots.Store(&rootsRequest{answered: make(chan struct{}, 1), shared: make(chan struct{})}) // the next call tries again
			return
		}
		roots.learn.Do(func() {
			roots.result = result
			close(roots.known)
		})
	}
	if !wish.isHeld.Load() {
		c.proxy.Handle(wire.Message{Method: "notifications/roots/list_changed"})
	}
	if await(wish.answered, time.Second) {
		time.Sleep(rootsUptake)
	}
}

// await reports whether a channel is closed or signalled within the limit.
func await(channel <-chan struct{}, limit time.Duration) bool {
	select {
	case <-channel:
		return true
	default:
	}
	select {
	case <-channel:
		return true
	case <-time.After(limit):
		return false
	}
}

// signal never waits. If an earlier signal has not been taken, a second one adds nothing.
func signal(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}
