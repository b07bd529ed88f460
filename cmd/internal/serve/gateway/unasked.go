package gateway

import (
	"errors"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

// receive takes all that a server sends.
func (c *conn) receive(incoming wire.Message) {
	g := c.server.gateway
	if incoming.Method != "" {
		incoming.Params, _ = g.Guard.Scrub(c.server.Server, incoming.Params)
	}
	switch {
	case incoming.Method == "":
		if p := c.pending.Take(incoming.ID); p != nil {
			p.reply <- incoming
		}
	case incoming.IsRequest():
		go c.answer(incoming)
	case strings.HasSuffix(incoming.Method, "/list_changed"):
		c.relist()
	case incoming.Method == "notifications/progress":
		c.relayProgress(incoming)
	case incoming.Method == methodUpdated:
		uri := jsonio.ObjectOf(incoming.Params).Text("uri")
		g.eachSession(func(s *session) { s.notify(methodUpdated, uri) })
	case incoming.Method == "notifications/message" || incoming.Method == "notifications/elicitation/complete":
		if s, x := c.addressee(); s != nil && (x == nil || !x.isModern || x.meta[wire.MetaPrefix+"logLevel"] != nil) {
			s.send(incoming)
		}
	}
}

func (c *conn) relayProgress(incoming wire.Message) {
	params := jsonio.ObjectOf(incoming.Params)
	p := c.pending.Find(params["progressToken"])
	if p == nil || p.exchange == nil {
		return
	}
	p.lastSign.Store(time.Now().UnixNano())
	if leg := p.exchange.leg.Load(); leg != nil && leg.progressToken != nil {
		params["progressToken"] = leg.progressToken
		p.exchange.session.send(wire.Message{Method: incoming.Method, Params: jsonio.Encode(params)})
	}
}

// addressee returns the client that a legacy server must mean, and its newest request there.
// Nothing in the message says so, and it must not reach another client.
func (c *conn) addressee() (meant *session, newest *exchange) {
	g := c.server.gateway
	var newestID int64
	for _, p := range c.pending.All() {
		switch x := p.exchange; {
		case x == nil:
		case newest != nil && (x.session != meant || g.IsShared && x.isModern):
			return nil, nil
		case p.id > newestID:
			meant, newest, newestID = x.session, x, p.id
		}
	}
	if meant == nil && !g.IsShared {
		g.eachSession(func(only *session) {
			if only.isInitialized.Load() {
				meant = only
			}
		})
	}
	return meant, newest
}

// answer relays a legacy server's request.
func (c *conn) answer(request wire.Message) {
	reply := request.Reply(empty)
	if request.Method != "ping" {
		c.asking.Add(1)
		var err error
		switch s, x := c.addressee(); {
		case x != nil && x.isModern:
			reply.Result, err = x.ask(request.Method, request.Params)
		case s != nil:
			reply.Result, err = s.ask(s.life, request.Method, request.Params)
		default:
			err = errors.New("the gateway cannot tell which of its clients this is for")
		}
		if err != nil {
			reply = request.Failure(err)
		} else if request.Method == "roots/list" {
			c.server.NoteRoots(reply.Result)
		}
		for _, p := range c.pending.All() {
			p.lastSign.Store(time.Now().UnixNano())
		}
		c.asking.Add(-1)
	}
	c.proxy.Handle(reply)
}

// relist has the server's lists read again.
func (c *conn) relist() {
	select {
	case c.listChanged <- struct{}{}:
	default:
	}
}
