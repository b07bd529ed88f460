package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// transport carries messages. It hands what arrives to the line's receive, and its own end to the line's end.
type transport interface {
	// send may block until the message is answered or ctx is done.
	send(ctx context.Context, outgoing Message, protocol string) error
	close()
}

// flight is a request that awaits its reply.
type flight struct {
	request Message
	// onReply gets the reply, or the fault for which there is none.
	onReply func(reply Message, fault error)
	abort   context.CancelFunc
	started time.Time
}

// line is an open transport, and makes messages of what arrives on it.
type line struct {
	transport transport
	pending   *Pending[*flight]
	// deliver gets a fault with a reply of which only the id could be read.
	deliver  func(incoming Message, fault error)
	log      hclog.Logger
	life     context.Context
	end      context.CancelCauseFunc
	protocol atomic.Value // the negotiated revision
	noisy    atomic.Bool  // something that is not MCP has arrived
	onNoise  func(text []byte)
}

func newLine(log hclog.Logger, pending *Pending[*flight], deliver func(Message, error)) *line {
	c := &line{log: log, pending: pending, deliver: deliver, onNoise: func([]byte) {}}
	c.protocol.Store("")
	c.life, c.end = context.WithCancelCause(context.Background())
	return c
}

func (c *line) close() {
	c.end(errors.New("the connection was closed"))
	c.transport.close()
}

// fail ends a request, unless it has its reply.
func (c *line) fail(request Message, fault error) {
	if failed := c.pending.Take(request.ID); failed != nil {
		failed.onReply(Message{}, fault)
	}
}

func (c *line) negotiated() string            { return c.protocol.Load().(string) }
func (c *line) setNegotiated(protocol string) { c.protocol.Store(protocol) }

// receive takes a line of stdout, an event or a body.
func (c *line) receive(data []byte) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	var batch []sdk.RawJSON
	switch {
	case len(data) == 0:
	case data[0] == '[' && gjson.GetBytes(data, "#").Int() > maxEntries: // before millions are decoded
		c.end(fmt.Errorf("it sent a batch that passes the limit of %d messages", maxEntries))
	case data[0] == '[' && jsonio.Decode(data, &batch) == nil:
		for _, entry := range batch {
			c.dispatch(entry)
		}
	default:
		// A banner without a line break runs into the first message.
		if start := bytes.Index(data, []byte(`{"`)); start > 0 && data[0] != '{' {
			c.noteNoise(data[:start])
			data = data[start:]
		}
		c.dispatch(data)
	}
}

func (c *line) dispatch(data []byte) {
	var incoming Message
	err := jsonio.Decode(data, &incoming)
	isReply := incoming.Method == "" && (incoming.Version != "" || isSet(incoming.ID) && (isSet(incoming.Result) || isSet(incoming.Error)))
	switch {
	case err != nil && isReply && isSet(incoming.ID):
		c.deliver(incoming, unreadable(err))
	case err != nil || !isReply && incoming.Version == "":
		c.noteNoise(data)
	default:
		c.deliver(incoming, nil)
	}
}

func (c *line) noteNoise(text []byte) {
	c.noisy.Store(true)
	c.onNoise(text)
}
