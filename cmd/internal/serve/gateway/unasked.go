package gateway

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// receive takes all that a server sends.
func (c *conn) receive(incoming wire.Message) {
	g := c.server.gateway
	if incoming.Method != "" && !incoming.IsRequest() {
		incoming.Params, _ = g.config().Guard.Scrub(incoming.Params)
	}
	switch {
	case incoming.Method == "":
		if p := c.pending.Take(incoming.ID); p != nil {
			p.reply <- incoming
		}
		c.abandoned.Take(incoming.ID)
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
			if x != nil {
				incoming.About = cmp.Or(x.leg.Load(), &leg{}).id
			}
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
// The message does not say whom it is for, and it must not reach the wrong client.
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
	// The message may as well belong to a call that its client no longer waits for.
	if slices.ContainsFunc(c.abandoned.All(), func(p *pending) bool { return p.exchange.session != meant || p.exchange.isModern }) {
		return nil, nil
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
	g, reply := c.server.gateway, request.Reply(empty)
	var err error
	switch s, x := c.addressee(); {
	case request.Method == "ping":
	case request.Method == methodRoots && g.roots.areOffered && s == nil:
		var answered func()
		reply.Result, answered, err = c.awaitRoots()
		defer answered()
	case s == nil:
		err = errors.New("the gateway cannot tell which of its clients this is for")
	default:
		reply.Result, err = c.askClient(request, s, x)
	}
	if err != nil {
		reply = request.Failure(err)
	} else if request.Method == methodRoots {
		c.server.NoteRoots(reply.Result)
		g.cache.clear(0)
	}
	c.proxy.Handle(reply)
}

// askClient puts a server's question to a client, whose calls do not time out until it answers. The exchange may be nil.
func (c *conn) askClient(request wire.Message, s *session, x *exchange) (sdk.RawJSON, error) {
	c.asked.Store(s)
	c.asking.Add(1)
	defer c.asking.Add(-1)
	defer func() {
		for _, p := range c.pending.All() {
			if p.exchange != nil && p.exchange.session == s {
				p.lastSign.Store(time.Now().UnixNano())
				p.exchange.wasAsked.Store(true)
			}
		}
	}()
	if x != nil && x.isModern {
		return s.gateway.relayQuestion(request, s, x.ask)
	}
	askClient := func(method string, params sdk.RawJSON) (sdk.RawJSON, error) { return s.ask(s.life, method, params) }
	return s.gateway.relayQuestion(request, s, askClient)
}

// relayQuestion scrubs the secrets from a server's question, and refuses an answer that would send a placeholder back.
func (g *Gateway) relayQuestion(question wire.Message, s *session, ask asker) (sdk.RawJSON, error) {
	params, secrets := g.config().Guard.Scrub(question.Params)
	if secrets != nil {
		g.Usage.NoteScrubbed(s.user)
	}
	answer, err := ask(question.Method, params)
	if secrets != nil && guard.HoldsPlaceholder(answer) {
		return nil, errors.New("the answer holds the gateway's placeholder for a secret in the question, so it is withheld")
	}
	return answer, err
}

// relist has the server's lists read again.
func (c *conn) relist() {
	signal(c.listChanged)
}

// asker puts a question to a client, and returns its answer.
type asker func(method string, params sdk.RawJSON) (sdk.RawJSON, error)
