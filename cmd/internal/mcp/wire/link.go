package wire

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// LinkOptions say where a [Link] leads, and who hears from it.
type LinkOptions struct {
	Endpoint Endpoint
	Identity Identity
	Log      hclog.Logger
	// OnMessage gets the server's requests and notifications, in order with its replies.
	OnMessage func(Message)
	// OnNoise gets what the server sent that is not MCP.
	OnNoise func(text []byte)
	// Explain words a failure of the transport for the client.
	Explain func(error) string
}

// Link carries a client's own messages to a server, whatever their era, and leaves their ids as they are.
type Link struct {
	LinkOptions
	line   *line
	stdio  *stdioTransport // for a started server
	remote *remote         // for any other
	lastID atomic.Int64
	done   chan struct{}
}

// lingering is the time that a server gets to close a reply's stream, so that the connection can be used again.
const lingering = time.Second

// Dial starts the server, or prepares to reach it. The caller must call [Link.Close].
func Dial(options LinkOptions) (*Link, error) {
	l := &Link{LinkOptions: options, done: make(chan struct{})}
	l.line = newLine(options.Log, new(Pending[*flight]), l.deliver)
	l.line.onNoise = options.OnNoise
	if options.Endpoint.Command == nil {
		remote, err := newRemote(l)
		if err != nil {
			return nil, err
		}
		l.remote = remote
	} else {
		process, err := launch.Start(*options.Endpoint.Command)
		if err != nil {
			return nil, err
		}
		l.stdio = l.line.dialStdio(process)
	}
	context.AfterFunc(l.line.life, l.failPending)
	return l, nil
}

// Request sends a request. onReply is called once, with an error if the server dies, unless the request is cancelled.
// On HTTP it returns at once, except for initialize, on whose answer all that follows depends.
func (l *Link) Request(request Message, onReply func(Message)) {
	ctx, abort := context.WithCancel(context.Background())
	answered := make(chan struct{})
	next := &flight{request: request, abort: abort, started: time.Now(), onReply: func(reply Message, fault error) {
		defer close(answered)
		if fault != nil {
			reply = request.Refusal(CodeInternalError, l.Explain(fault))
		} else if l.remote != nil {
			l.remote.learn(request, reply.Result)
		}
		onReply(reply)
	}}
	switch {
	case !l.line.pending.Add(request.ID, next):
		onReply(request.IDIsTaken())
	case l.Err() != nil:
		l.line.fail(request, l.Err())
	case l.remote == nil:
		l.stdio.write(request)
	default:
		go l.remote.request(ctx, request)
		if request.Method == MethodInitialize {
			<-answered
		}
	}
}

func (l *Link) newID() sdk.RawJSON { return fmt.Appendf(nil, `"mcp-checkup-%d"`, l.lastID.Add(1)) }

// Ask sends a request under an id of its own, and waits for the result.
func (l *Link) Ask(ctx context.Context, request Message) (sdk.RawJSON, error) {
	request.ID = l.newID()
	replies := make(chan Message, 1)
	go l.Request(request, func(reply Message) { replies <- reply })
	select {
	case reply := <-replies:
		return reply.Result, reply.Err()
	case <-ctx.Done():
		go l.Send(request.Cancellation())
		return nil, context.Cause(ctx)
	}
}

// Send sends a notification, or a reply to a request of the server's.
func (l *Link) Send(outgoing Message) {
	var cancelled *flight
	if id := outgoing.Cancelled(); id != nil {
		cancelled = l.line.pending.Take(id)
	}
	switch {
	case l.remote == nil:
		l.stdio.write(outgoing)
	case cancelled == nil:
		l.remote.send(outgoing)
	case cancelled.request.Revision() != "": // on modern HTTP, closing the stream is what cancels
		cancelled.abort()
	default:
		time.AfterFunc(time.Until(cancelled.started.Add(orderLimit)), func() {
			l.remote.send(outgoing)
			cancelled.abort()
		})
	}
}

// deliver drops a reply that nothing awaits, since it could pass for one that the proxy has read.
func (l *Link) deliver(incoming Message, fault error) {
	if incoming.Method != "" {
		l.OnMessage(incoming)
		return
	}
	answered := l.line.pending.takeAnswered(incoming.ID)
	if answered == nil {
		l.Log.Debug("a reply that nothing awaits was dropped")
		return
	}
	incoming.ID = answered.request.ID
	if len(incoming.Result) == 0 && !isSet(incoming.Error) {
		incoming.Result = sdk.RawJSON("null")
	}
	answered.onReply(incoming, fault)
	if l.remote != nil {
		time.AfterFunc(lingering, answered.abort)
	}
}

func (l *Link) failPending() {
	for _, unanswered := range l.line.pending.All() {
		l.line.fail(unanswered.request, l.Err())
	}
	close(l.done)
}

// Done is closed when the server has gone and every request has its reply.
func (l *Link) Done() <-chan struct{} { return l.done }

// Err says why the link has ended.
func (l *Link) Err() error { return context.Cause(l.line.life) }

// CloseInput tells a started server that no more messages will come.
func (l *Link) CloseInput() {
	if l.stdio != nil {
		_ = l.stdio.process.Stdin.Close()
	}
}

// Close ends the server's process, or its session.
func (l *Link) Close() {
	l.line.close()
	if l.remote != nil {
		l.remote.close()
	}
}
