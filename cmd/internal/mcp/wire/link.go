package wire

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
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
	// OnLateReply gets the id of a reply that nothing awaits, such as one to a cancelled request. It may be nil.
	OnLateReply func(id sdk.RawJSON)
	// OnNoise gets what the server sent that is not MCP.
	OnNoise func(text []byte)
	// Explain words a failure of the transport for the client.
	Explain func(error) string
}

// Link is an open connection to a server. It carries a client's own messages, whatever their era, and leaves their ids as they are.
type Link struct {
	LinkOptions
	isLister     bool // no client is behind it
	capabilities jsonio.Object
	pending      Pending[*flight]
	lastID       atomic.Int64
	life         context.Context
	end          context.CancelCauseFunc
	done         chan struct{}

	// Either the server was started, or it is remote.
	process *launch.Process
	writing sync.Mutex
	remote  *remote
}

// lingering is the time that a server gets to close a reply's stream, so that the connection can be used again.
const lingering = time.Second

// flight is a request that awaits its reply.
type flight struct {
	request Message
	// onReply gets the reply, or the fault for which there is none.
	onReply func(reply Message, fault error)
	abort   context.CancelFunc
	started time.Time
}

// Dial starts the server, or prepares to reach it. The caller must call [Link.Close].
func Dial(options LinkOptions) (*Link, error) {
	l := &Link{LinkOptions: options}
	if err := l.open(); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Link) open() (err error) {
	l.life, l.end = context.WithCancelCause(context.Background())
	l.done = make(chan struct{})
	context.AfterFunc(l.life, func() {
		for _, unanswered := range l.pending.All() {
			l.fail(unanswered, l.Err())
		}
		close(l.done)
	})
	if l.Endpoint.Command == nil {
		l.remote, err = newRemote(l)
	} else if l.process, err = launch.Start(*l.Endpoint.Command); err == nil {
		l.readProcess()
	}
	return err
}

// Request sends a request. onReply is called once, with an error if the server dies, unless the request is cancelled.
// On HTTP it returns at once, except for initialize, on whose answer all that follows depends.
func (l *Link) Request(request Message, onReply func(Message)) {
	ctx, abort := context.WithCancel(context.Background())
	answered := make(chan struct{})
	next := &flight{request: request, abort: abort, started: time.Now(), onReply: func(reply Message, fault error) {
		defer close(answered)
		if reply = l.replyTo(request, reply, fault); l.remote != nil {
			l.remote.learn(request, reply.Result)
			time.AfterFunc(lingering, abort)
		}
		onReply(reply)
	}}
	switch {
	case !l.pending.Add(request.ID, next):
		onReply(request.IDIsTaken())
	case l.remote == nil:
		l.forward(ctx, next)
	default:
		go l.forward(ctx, next)
		if request.Method == MethodInitialize {
			<-answered
		}
	}
}

// replyTo returns what the client is told.
func (l *Link) replyTo(request, reply Message, fault error) Message {
	switch status, hasStatus := errors.AsType[*StatusError](fault); {
	// The client must see a refusal as it is, to tell which era the server speaks.
	case hasStatus && status.refusal != nil && !status.WantsLogin():
		return request.Failure(fault)
	case fault != nil:
		return request.Refusal(CodeInternalError, l.Explain(fault))
	case len(reply.Result) == 0 && !isSet(reply.Error):
		reply.Result = sdk.RawJSON("null")
	}
	reply.ID = request.ID
	return reply
}

// forward sends a request that is pending. It may block until the reply has come or ctx is done.
func (l *Link) forward(ctx context.Context, next *flight) {
	switch {
	case l.Err() != nil:
		l.fail(next, l.Err())
	case l.remote == nil:
		_ = l.write(next.request)
	default:
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(l.life, cancel)()
		if err := l.remote.request(ctx, next.request); err != nil && ctx.Err() == nil {
			l.fail(next, err)
		}
	}
}

// fail ends a request, unless it has its reply.
func (l *Link) fail(failed *flight, fault error) {
	if l.pending.Remove(failed.request.ID, failed) {
		failed.onReply(Message{}, fault)
	}
}

// write returns when the server has taken a message.
func (l *Link) write(outgoing Message) error {
	if l.remote != nil {
		return l.remote.notify(outgoing)
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	_, _ = l.process.Stdin.Write(outgoing.Line()) // this fails when the server has gone, and the reader can say how it went
	return nil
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
	switch cancelled := l.pending.Take(outgoing.Cancelled()); {
	case l.remote == nil:
		_ = l.write(outgoing)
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

// Done is closed when the server has gone and every request has its reply.
func (l *Link) Done() <-chan struct{} { return l.done }

// Err says why the link has ended.
func (l *Link) Err() error { return context.Cause(l.life) }

// CloseInput tells a started server that no more messages will come.
func (l *Link) CloseInput() {
	if l.process != nil {
		_ = l.process.Stdin.Close()
	}
}

// Close ends the server's process, or its session.
func (l *Link) Close() {
	l.end(errors.New("the connection was closed"))
	if l.remote != nil {
		l.remote.close()
	} else {
		l.process.Stop()
	}
}
