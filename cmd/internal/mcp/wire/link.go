package wire

import (
	"context"
	"fmt"
	"strings"
	"sync"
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
	line    *line
	forward func(ctx context.Context, outgoing Message)
	hangUp  func()
	lastID  atomic.Int64
	done    chan struct{}

	mutex   sync.Mutex
	pending map[string]*flight // nil once the link has ended
}

// lingering is the time that a server gets to close a reply's stream, so that the connection can be used again.
const lingering = time.Second

// flight is a request that awaits its reply.
type flight struct {
	request Message
	onReply func(Message)
	abort   context.CancelFunc
	started time.Time
}

// Dial starts the server, or prepares to reach it. The caller must call [Link.Close].
func Dial(options LinkOptions) (*Link, error) {
	l := &Link{LinkOptions: options, pending: map[string]*flight{}, done: make(chan struct{})}
	l.line = newLine(options.Log, l)
	l.line.onNoise = options.OnNoise
	if options.Endpoint.Command == nil {
		remote, err := newRemote(l)
		if err != nil {
			return nil, err
		}
		l.forward, l.hangUp = remote.forward, remote.close
	} else {
		process, err := launch.Start(*options.Endpoint.Command)
		if err != nil {
			return nil, err
		}
		l.line.dialStdio(process)
		l.forward = func(_ context.Context, outgoing Message) { l.line.transport.(*stdioTransport).write(outgoing) }
		l.hangUp = func() {}
	}
	context.AfterFunc(l.line.life, l.failPending)
	return l, nil
}

// Request sends a request. onReply is called once, with an error if the server dies, unless the request is cancelled.
func (l *Link) Request(request Message, onReply func(Message)) {
	ctx, next := context.Background(), &flight{request: request, onReply: onReply, started: time.Now()}
	ctx, next.abort = context.WithCancel(ctx)
	key := IDKey(request.ID)
	l.mutex.Lock()
	hasEnded, isTaken := l.pending == nil, l.pending[key] != nil
	if !hasEnded && !isTaken {
		l.pending[key] = next
	}
	l.mutex.Unlock()
	switch {
	case hasEnded:
		onReply(l.failure(request, l.Err()))
	case isTaken:
		onReply(request.Refusal(CodeInvalidRequest, "another request with this id awaits its reply"))
	default:
		l.forward(ctx, request)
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
		cancelled = l.take(IDKey(id))
	}
	switch {
	case cancelled == nil || l.Endpoint.Command != nil:
		l.forward(l.line.life, outgoing)
	case cancelled.request.Revision() != "": // on modern HTTP, closing the stream is what cancels
		cancelled.abort()
	default:
		time.AfterFunc(time.Until(cancelled.started.Add(orderLimit)), func() {
			l.forward(l.line.life, outgoing)
			cancelled.abort()
		})
	}
}

func (l *Link) take(key string) *flight {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	found := l.pending[key]
	delete(l.pending, key)
	return found
}

func (l *Link) isPending(request Message) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.pending[IDKey(request.ID)] != nil
}

// deliver drops a reply that nothing awaits, since it could pass for one that the proxy has read.
func (l *Link) deliver(incoming Message, fault error) {
	if incoming.Method != "" {
		l.OnMessage(incoming)
		return
	}
	key := IDKey(incoming.ID)
	answered := l.take(key)
	if number, isText := strings.CutPrefix(key, `"`); answered == nil && isText {
		answered = l.take(number) // some servers answer 1 with "1"
	}
	if answered == nil {
		l.Log.Debug("a reply that nothing awaits was dropped")
		return
	}
	switch incoming.ID = answered.request.ID; {
	case fault != nil:
		incoming = l.failure(answered.request, fault)
	case len(incoming.Result) == 0 && !isSet(incoming.Error):
		incoming.Result = sdk.RawJSON("null")
	}
	answered.onReply(incoming)
	if l.Endpoint.Command == nil {
		time.AfterFunc(lingering, answered.abort)
	}
}

func (l *Link) failure(request Message, err error) Message {
	return request.Refusal(CodeInternalError, l.Explain(err))
}

func (l *Link) failPending() {
	l.mutex.Lock()
	pending := l.pending
	l.pending = nil
	l.mutex.Unlock()
	for _, unanswered := range pending {
		unanswered.abort()
		unanswered.onReply(l.failure(unanswered.request, l.Err()))
	}
	close(l.done)
}

// Done is closed when the server has gone and every request has its reply.
func (l *Link) Done() <-chan struct{} { return l.done }

// Err says why the link has ended.
func (l *Link) Err() error { return context.Cause(l.line.life) }

// CloseInput tells a started server that no more messages will come.
func (l *Link) CloseInput() {
	if stdio, isStdio := l.line.transport.(*stdioTransport); isStdio {
		_ = stdio.process.Stdin.Close()
	}
}

// Close ends the server's process, or its session.
func (l *Link) Close() {
	l.line.close()
	l.hangUp()
}
