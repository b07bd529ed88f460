package wire

import (
	"cmp"
	"context"
	"strconv"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// maxAnswers bounds the answers in flight, for a server that floods us with requests.
const maxAnswers = 32

// conn is a lister's line, on which it makes requests of its own.
type conn struct {
	*line
	answers chan struct{}
	lastID  atomic.Int64
}

func newConn(log hclog.Logger) *conn {
	c := &conn{answers: make(chan struct{}, maxAnswers)}
	c.line = newLine(log, new(Pending[*flight]), c.deliver)
	return c
}

func (c *conn) call(ctx context.Context, protocol, method string, params any) (result sdk.RawJSON, err error) {
	request := Message{ID: strconv.AppendInt(nil, c.lastID.Add(1), 10), Method: method, Params: jsonio.Encode(params)}
	answered := make(chan struct{})
	c.pending.Add(request.ID, &flight{request: request, onReply: func(reply Message, fault error) {
		result, err = reply.Result, cmp.Or(fault, reply.Err())
		close(answered)
	}})

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.log.Debug("request", "method", method)
	go func() {
		if err := c.transport.send(ctx, request, protocol); err != nil && ctx.Err() == nil {
			c.fail(request, err)
		}
	}()
	select {
	case <-answered:
	case <-ctx.Done():
		c.fail(request, context.Cause(ctx))
	case <-c.life.Done():
		c.fail(request, context.Cause(c.life))
	}
	// A reply that came just before the end still counts.
	<-answered
	return result, err
}

func (c *conn) deliver(incoming Message, fault error) {
	if incoming.Method != "" {
		c.answer(incoming)
		return
	}
	// A server that could not read a request refuses it without its id.
	if (!isSet(incoming.ID) || string(incoming.ID) == `""`) && isSet(incoming.Error) {
		if open := c.pending.All(); len(open) == 1 {
			incoming.ID = open[0].request.ID
		}
	}
	if answered := c.pending.takeAnswered(incoming.ID); answered != nil {
		answered.onReply(incoming, fault)
	}
}

// answer replies to a server's request, as the server may wait for that before it goes on.
func (c *conn) answer(request Message) {
	if !request.IsRequest() {
		return
	}
	response := request.Refusal(CodeMethodNotFound, "this client only lists")
	switch request.Method {
	case "ping":
		response = request.Reply(sdk.RawJSON(`{}`))
	case "roots/list":
		response = request.Reply(sdk.RawJSON(`{"roots":[]}`))
	}
	select {
	case c.answers <- struct{}{}:
		go func() {
			_ = c.transport.send(c.life, response, c.negotiated())
			<-c.answers
		}()
	default:
	}
}
