package wire

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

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
}

// Client reaches one server. The caller must call [Client.Close], also after an error.
type Client struct {
	Endpoint Endpoint
	Identity Identity
	// Timeout is the time that the caller allows for everything. The waits between tries are shares of it.
	Timeout time.Duration
	Log     hclog.Logger

	conns     []*conn
	processes []*launch.Process
}

// Open connects, and finds out which era the server speaks.
func (c *Client) Open(ctx context.Context) (*Session, error) {
	if c.Endpoint.Command != nil {
		first, err := c.start()
		if err != nil {
			return nil, err
		}
		return c.negotiate(ctx, first)
	}
	client, err := newHTTPClient(c.Endpoint, c.Identity)
	if err != nil {
		return nil, err
	}
	if c.Endpoint.SSE {
		return c.openSSE(ctx, client)
	}
	streamable := c.newConn()
	streamable.dialStreamable(client)
	session, err := c.negotiate(ctx, streamable)
	if !mayBeSSE(err) {
		return session, err
	}
	session, sseErr := c.openSSE(ctx, client)
	if errors.Is(sseErr, errNotSSE) || hasStatus(sseErr, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented) {
		return nil, err
	}
	return session, sseErr
}

// mayBeSSE is true for the ways in which a server of 2024 fails a POST to its address.
func mayBeSSE(err error) bool {
	return hasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed) || errors.Is(err, errNoReply)
}

func (c *Client) openSSE(ctx context.Context, client *httpClient) (*Session, error) {
	stream := c.newConn()
	if err := stream.dialSSE(ctx, client); err != nil {
		return nil, err
	}
	return initialize(ctx, stream, c.Identity, LatestLegacy)
}

func (c *Client) negotiate(ctx context.Context, first *conn) (*Session, error) {
	protocol := LatestLegacy
	probe := begin(func() (*Session, error) { return discover(ctx, first, c.Identity) })
	if probe.endsWithin(min(c.Timeout/3, longestProbeWait)) {
		if probe.isDecisive() {
			return probe.session, probe.err
		}
		if offer, ok := errors.AsType[legacyOffer](probe.err); ok {
			protocol = string(offer)
		}
	}
	// Silence may mean a slow start, so the probe stays open beside the handshake.
	handshake := begin(func() (*Session, error) { return initialize(ctx, first, c.Identity, protocol) })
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
			probe.endsWithin(replyLag)
		}
	case <-probe.succeeded:
		// A server of both eras that accepts the handshake is legacy from then on.
		handshake.endsWithin(replyLag)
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
func (c *Client) retryUnprobed(ctx context.Context, first *conn, probe, handshake *attempt, protocol string) (*Session, error) {
	if handshake.hasEnded() {
		first.close()
	}
	second, err := c.start()
	if err != nil {
		return nil, err
	}
	fresh := begin(func() (*Session, error) { return initialize(ctx, second, c.Identity, protocol) })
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

func (c *Client) start() (*conn, error) {
	process, err := launch.Start(*c.Endpoint.Command)
	if err != nil {
		return nil, err
	}
	c.processes = append(c.processes, process)
	opened := c.newConn()
	opened.dialStdio(process)
	return opened, nil
}

func (c *Client) newConn() *conn {
	opened := newConn(c.Log)
	c.conns = append(c.conns, opened)
	return opened
}

// Close ends every connection and process.
func (c *Client) Close() {
	var closing sync.WaitGroup
	for _, opened := range c.conns {
		closing.Go(opened.close)
	}
	closing.Wait()
}

// Noisy reports whether the server sent something that is not MCP.
func (c *Client) Noisy() bool {
	return slices.ContainsFunc(c.conns, func(opened *conn) bool { return opened.noisy.Load() })
}

// Stderr returns the end of what the server last wrote to stderr. It may hold secrets.
func (c *Client) Stderr() string {
	for _, process := range slices.Backward(c.processes) {
		if text := process.Stderr(); text != "" {
			return text
		}
	}
	return ""
}
