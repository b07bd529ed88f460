package wire

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// maxAnswers bounds the answers in flight, for a server that floods us with requests.
const maxAnswers = 32

// conn pairs a lister's requests with replies.
type conn struct {
	*line
	answers chan struct{}
	lastID  atomic.Int64

	mutex   sync.Mutex
	pending map[string]chan reply
}

type reply struct {
	result sdk.RawJSON
	err    error
}

func newConn(log hclog.Logger) *conn {
	c := &conn{pending: map[string]chan reply{}, answers: make(chan struct{}, maxAnswers)}
	c.line = newLine(log, c)
	return c
}

func (c *conn) call(ctx context.Context, protocol, method string, params any) (sdk.RawJSON, error) {
	request := Message{Version: "2.0", ID: strconv.AppendInt(nil, c.lastID.Add(1), 10), Method: method, Params: jsonio.Encode(params)}
	replies := make(chan reply, 1)
	c.mutex.Lock()
	c.pending[request.key()] = replies
	c.mutex.Unlock()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.log.Debug("request", "method", method)
	go func() {
		if err := c.transport.send(ctx, request, protocol); err != nil && ctx.Err() == nil {
			c.resolve(request.key(), reply{err: err})
		}
	}()
	select {
	case answer := <-replies:
		return answer.result, answer.err
	case <-ctx.Done():
		c.resolve(request.key(), reply{err: context.Cause(ctx)})
	case <-c.life.Done():
		c.resolve(request.key(), reply{err: context.Cause(c.life)})
	}
	// A reply that came just before the end still counts.
	answer := <-replies
	return answer.result, answer.err
}

func (c *conn) notify(ctx context.Context, protocol, method string) error {
	return c.transport.send(ctx, Message{Version: "2.0", Method: method}, protocol)
}

func (c *conn) resolve(key string, answer reply) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// A server that could not read a request refuses it without its id.
	if (key == "" || key == "null") && answer.err != nil && len(c.pending) == 1 {
		for key = range c.pending {
			break
		}
	}
	if replies, waiting := c.pending[key]; waiting {
		delete(c.pending, key)
		replies <- answer
	}
}

func (c *conn) deliver(incoming Message, fault error) {
	switch {
	case fault != nil:
		c.resolve(incoming.key(), reply{err: fault})
	case incoming.Method != "":
		c.answer(incoming)
	case isSet(incoming.Error):
		c.resolve(incoming.key(), reply{err: parseError(incoming.Error)})
	default:
		c.resolve(incoming.key(), reply{result: incoming.Result})
	}
}

// answer replies to a server's request, as the server may wait for that before it goes on.
func (c *conn) answer(request Message) {
	if !isSet(request.ID) {
		return
	}
	response := Message{Version: "2.0", ID: request.ID}
	switch request.Method {
	case "ping":
		response.Result = sdk.RawJSON(`{}`)
	case "roots/list":
		response.Result = sdk.RawJSON(`{"roots":[]}`)
	default:
		response.Error = jsonio.Encode(map[string]any{"code": CodeMethodNotFound, "message": "this client only lists"})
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

func (c *conn) isPending(request Message) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.pending[request.key()] != nil
}
