package wire

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

const (
	// A late answer to the probe still counts, so a longer wait would only slow down the servers that ignore it.
	longestProbeWait = 3 * time.Second
	// replyLag is how far apart the answers to two queued requests may be.
	replyLag = 500 * time.Millisecond
)

// Endpoint says where a server is: Command, or else URL.
type Endpoint struct {
	Command *launch.Command
	URL     string
	Headers map[string]string
	// Token gives a bearer token, or "". It is told of one that was refused. Tokens go to the URL's origin alone.
	Token func(ctx context.Context, refused string) string
	SSE   bool // the URL is known to speak the transport of 2024
	// OnlyPublic refuses every address of this machine or of a private network, also after a redirect.
	OnlyPublic bool
	// OnCookie, if set, is told of each cookie that the server sets, from any goroutine.
	OnCookie func(value string)
}

// Client reaches one server. The caller must call [Client.Close], also after an error.
type Client struct {
	Endpoint Endpoint
	Identity Identity
	// Timeout is the time that the caller allows for everything. The waits between tries are shares of it.
	Timeout time.Duration
	Log     hclog.Logger
	// Capabilities are declared to the server. They may be nil.
	Capabilities jsonio.Object
	// NextCommand, if set, gives the command anew for each start of the server.
	NextCommand func() (*launch.Command, error)

	links []*Link
	noisy atomic.Bool
}

// Open connects, and finds out which era the server speaks.
func (c *Client) Open(ctx context.Context) (*Session, error) {
	first, err := c.dial()
	if err != nil {
		return nil, err
	}
	protocol := LatestLegacy
	if c.Endpoint.SSE {
		return initialize(ctx, first, protocol)
	}
	probe := begin(func() (*Session, error) { return discover(ctx, first) })
	if closesWithin(probe.done, min(c.Timeout/3, longestProbeWait)) {
		if probe.isDecisive() {
			return probe.session, probe.err
		}
		if offer, ok := errors.AsType[legacyOffer](probe.err); ok {
			protocol = string(offer)
		}
	}
	// Silence may mean a slow start, so the probe stays open beside the handshake.
	handshake := begin(func() (*Session, error) { return initialize(ctx, first, protocol) })
	var stuck <-chan time.Time
	if c.Endpoint.Command != nil {
		stuck = time.After(c.Timeout / 3)
	}
	if decisive := settle(probe, handshake, stuck); decisive != nil {
		return decisive.session, decisive.err
	}
	if c.Endpoint.Command == nil || ctx.Err() != nil {
		<-handshake.done
		return nil, handshake.err
	}
	return c.retryUnprobed(ctx, first, probe, handshake, protocol)
}

// settle waits for the two attempts on one connection. It returns nil if neither is decisive by the time of stuck.
func settle(probe, handshake *attempt, stuck <-chan time.Time) *attempt {
	select {
	case <-handshake.done:
		if handshake.err != nil {
			closesWithin(probe.done, replyLag)
		}
	case <-probe.succeeded:
		// A server of both eras that accepts the handshake is legacy from then on.
		closesWithin(handshake.done, replyLag)
	case <-stuck:
	}
	for _, candidate := range []*attempt{handshake, probe} {
		if candidate.isDecisive() {
			return candidate
		}
	}
	return nil
}

// retryUnprobed starts the server again, because the probe may have ended or wedged it.
// A first process that is still silent keeps its chance: it may only be slow.
func (c *Client) retryUnprobed(ctx context.Context, first *Link, probe, handshake *attempt, protocol string) (*Session, error) {
	if isClosed(handshake.done) {
		first.Close()
	}
	second, err := c.dial()
	if err != nil {
		return nil, err
	}
	fresh := begin(func() (*Session, error) { return initialize(ctx, second, protocol) })
	select {
	case <-fresh.succeeded:
		return fresh.session, nil
	case <-probe.succeeded:
	case <-handshake.done:
	}
	if decisive := settle(probe, handshake, nil); decisive != nil {
		return decisive.session, decisive.err
	}
	<-fresh.done
	return fresh.session, fresh.err
}

func (c *Client) dial() (_ *Link, err error) {
	if c.NextCommand != nil {
		if c.Endpoint.Command, err = c.NextCommand(); err != nil {
			return nil, err
		}
	}
	link := &Link{isLister: true, capabilities: c.Capabilities, LinkOptions: LinkOptions{
		Endpoint: c.Endpoint, Identity: c.Identity, Log: c.Log,
		OnNoise: func([]byte) { c.noisy.Store(true) },
		Explain: func(error) string { return "left out, as only the caller can mask it" },
	}}
	link.OnMessage = newAnswerer(link)
	if err := link.open(); err != nil {
		return nil, err
	}
	c.links = append(c.links, link)
	return link, nil
}

// Close ends every connection and process.
func (c *Client) Close() {
	var closing sync.WaitGroup
	for _, opened := range c.links {
		closing.Go(opened.Close)
	}
	closing.Wait()
}

// Noisy reports whether the server sent something that is not MCP.
func (c *Client) Noisy() bool { return c.noisy.Load() }

// Stderr returns the end of what the server last wrote to stderr. It may hold secrets.
func (c *Client) Stderr() string {
	for _, opened := range slices.Backward(c.links) {
		if opened.process != nil && opened.process.Stderr() != "" {
			return opened.process.Stderr()
		}
	}
	return ""
}
