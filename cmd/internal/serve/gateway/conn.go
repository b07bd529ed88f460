package gateway

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// conn is the gateway as the client of one server, through the proxy that judges its lists.
type conn struct {
	server      *server
	proxy       *proxy.Proxy
	protocol    string
	greeting    jsonio.Object
	listChanged chan struct{}
	hung        chan struct{}
	lastID      atomic.Int64
	// asking counts the server's questions that a person or model is answering. No call of the session that is asked times out meanwhile.
	asking  atomic.Int32
	asked   atomic.Pointer[session]
	pending wire.Pending[*pending]
	// abandoned holds the calls that have timed out or were cancelled, on which the server may still be at work.
	abandoned  wire.Pending[*pending]
	wantsRoots atomic.Pointer[rootsRequest]
}

type pending struct {
	id    int64
	reply chan wire.Message
	// exchange is nil for a request of the gateway's own.
	exchange *exchange
	// lastSign is when the server last showed that it is at work on this, in Unix nanoseconds.
	lastSign atomic.Int64
}

func dial(s *server) (c *conn, err error) {
	c = &conn{server: s, listChanged: make(chan struct{}, 1), hung: make(chan struct{}, 1)}
	link, err := s.upstream.LinkOptions(s.life, func(line string) { s.gateway.Show(s.Name + ": " + line) })
	if err != nil {
		return nil, err
	}
	link.OnLateReply = func(id sdk.RawJSON) { c.abandoned.Take(id) }
	c.proxy, err = proxy.Open(proxy.Options{Link: link, Policy: s.upstream.Policy, Mask: s.upstream.Mask}, c.receive)
	return c, err
}

// greet tries the handshake first, as some servers exit on the modern probe and those of both eras accept either.
func (c *conn) greet(ctx context.Context) error {
	g := c.server.gateway
	result, err := c.ask(ctx, wire.MethodInitialize, jsonio.Object{
		"protocolVersion": jsonio.Encode(wire.LatestLegacy),
		"capabilities":    jsonio.Encode(g.capabilities),
		"clientInfo":      jsonio.Encode(g.Identity),
	})
	if err == nil {
		c.greeting = jsonio.ObjectOf(result)
		c.protocol = min(cmp.Or(c.greeting.Text("protocolVersion"), wire.LatestLegacy), wire.LatestLegacy)
		c.proxy.Handle(wire.Message{Method: wire.MethodInitialized})
		return nil
	}
	c.protocol = wire.Modern
	result, modernErr := c.ask(ctx, wire.MethodDiscover, jsonio.Object{})
	if c.greeting = jsonio.ObjectOf(result); modernErr != nil || c.greeting["supportedVersions"] == nil {
		return cmp.Or(c.proxy.Err(), err)
	}
	c.listen(map[string]any{"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true})
	return nil
}

func (c *conn) isModern() bool { return c.protocol == wire.Modern }

func (c *conn) offers(capability string) bool {
	return jsonio.ObjectOf(c.greeting["capabilities"])[capability] != nil
}

// listen opens a subscription on a modern server, which lasts as long as the connection.
func (c *conn) listen(notifications map[string]any) {
	c.proxy.Handle(c.newRequest(c.lastID.Add(1), wire.MethodListen, jsonio.Object{"notifications": jsonio.Encode(notifications)}, nil))
}

// newRequest puts a client's parameters into the server's era, under an id and a progress token of the gateway's.
func (c *conn) newRequest(id int64, method string, params jsonio.Object, x *exchange) wire.Message {
	request := wire.Message{ID: strconv.AppendInt(nil, id, 10), Method: method}
	meta, capabilities := jsonio.Object{}, c.server.gateway.capabilities
	if x != nil {
		for key, value := range x.meta {
			if c.isModern() || !strings.HasPrefix(key, wire.MetaPrefix) {
				meta[key] = value
			}
		}
		if capabilities = x.capabilities; meta["progressToken"] != nil {
			meta["progressToken"] = request.ID
		}
	}
	if c.isModern() {
		wire.AddEnvelope(meta, c.server.gateway.Identity, capabilities)
	}
	if delete(params, "_meta"); len(meta) > 0 {
		params["_meta"] = jsonio.Encode(meta)
	}
	request.Params = jsonio.Encode(params)
	return request
}

// ask is for the gateway's own requests.
func (c *conn) ask(ctx context.Context, method string, params jsonio.Object) (sdk.RawJSON, error) {
	reply, err := c.request(ctx, method, params, nil)
	return reply.Result, cmp.Or(err, reply.Err())
}

// reportIfHung spares a server whose tools are merely slow, as a restart would lose its state. Even a refusal is a sign of life.
func (c *conn) reportIfHung() {
	ctx, cancel := context.WithTimeout(c.server.gateway.life, c.server.Timeout.Duration())
	defer cancel()
	if _, err := c.request(ctx, "ping", jsonio.Object{}, nil); err != nil {
		signal(c.hung)
	}
}

var errTimedOut = errors.New("it did not answer within its timeout_seconds")

// request waits for the reply. For a client's request that is up to the server's timeout after its last sign of life.
func (c *conn) request(ctx context.Context, method string, params jsonio.Object, x *exchange) (wire.Message, error) {
	p := &pending{id: c.lastID.Add(1), reply: make(chan wire.Message, 1), exchange: x}
	request := c.newRequest(p.id, method, params, x)
	c.pending.Add(request.ID, p)
	// The write blocks if the server has stopped reading.
	sent := make(chan struct{})
	c.server.gateway.sending.start(func() {
		defer close(sent)
		c.proxy.Handle(request)
	})
	reply, err := c.await(ctx, p)
	if err != nil {
		if x != nil && c.server.gateway.IsShared {
			c.abandoned.Add(request.ID, p)
			time.AfterFunc(answerLimit, func() { c.abandoned.Take(request.ID) })
		}
		if c.pending.Take(request.ID) == nil { // its reply has just come
			c.abandoned.Take(request.ID)
		}
		go func() {
			<-sent
			c.proxy.Handle(request.Cancellation())
		}()
	}
	return reply, err
}

func (c *conn) await(ctx context.Context, p *pending) (wire.Message, error) {
	limit := c.server.Timeout.Duration()
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		select {
		case reply := <-p.reply:
			return reply, nil
		case <-ctx.Done():
			return wire.Message{}, context.Cause(ctx)
		case <-timer.C:
		}
		left := limit - time.Since(time.Unix(0, p.lastSign.Load()))
		if p.exchange == nil || c.asking.Load() > 0 && c.asked.Load() == p.exchange.session {
			left = limit
		}
		if left <= 0 {
			return wire.Message{}, errTimedOut
		}
		timer.Reset(left)
	}
}
