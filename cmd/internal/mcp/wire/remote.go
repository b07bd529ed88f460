package wire

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	notifyLimit = 30 * time.Second
	listenLimit = time.Second // for the server's own stream to open
	// orderLimit is the head start that a message gets on the next, as each has a connection of its own.
	orderLimit = 100 * time.Millisecond
)

// remote does for a [Link] what HTTP demands of a client: headers, sessions, streams, and the transport of 2024.
type remote struct {
	link       *Link
	streamable *streamableTransport
	old        atomic.Pointer[line] // set once the server is known to speak the transport of 2024

	renewing sync.Mutex
	greeting atomic.Pointer[Message] // the client's initialize, which a lost session needs again
}

func newRemote(link *Link) (*remote, error) {
	client, err := newHTTPClient(link.Endpoint, link.Identity)
	if err != nil {
		return nil, err
	}
	return &remote{link: link, streamable: link.line.dialStreamable(client)}, nil
}

// send takes a notification or a reply.
func (r *remote) send(outgoing Message) {
	if outgoing.Method == MethodInitialized {
		if r.notify(outgoing) && r.old.Load() == nil {
			r.listen()
		}
		return
	}
	sent := make(chan bool, 1)
	go func() { sent <- r.notify(outgoing) }()
	select {
	case <-sent:
	case <-time.After(orderLimit):
	}
}

func (r *remote) notify(outgoing Message) (isTaken bool) {
	ctx, cancel := context.WithTimeout(r.link.line.life, notifyLimit)
	defer cancel()
	err := r.transport().send(ctx, outgoing, r.link.line.negotiated())
	if err != nil {
		r.link.Log.Debug("a message was not taken", "error", r.link.Explain(err))
	}
	return err == nil
}

// learn takes from a result what later requests must repeat in their headers.
func (r *remote) learn(request Message, result sdk.RawJSON) {
	switch {
	case request.Method == MethodInitialize:
		if protocol := jsonio.ObjectOf(result).Text("protocolVersion"); revision().MatchString(protocol) {
			r.link.line.setNegotiated(protocol)
		}
	case request.Method == MethodListTools && request.Revision() != "":
		r.streamable.marks.Learn(result)
	}
}

func (r *remote) listen() {
	opened := make(chan struct{})
	go r.streamable.listen(r.link.line.negotiated(), sync.OnceFunc(func() { close(opened) }))
	select {
	case <-opened:
	case <-time.After(listenLimit):
	}
}

func (r *remote) transport() transport {
	if old := r.old.Load(); old != nil {
		return old.transport
	}
	return r.streamable
}

func (r *remote) request(ctx context.Context, request Message) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.link.line.life, cancel)()
	if request.Method == MethodInitialize {
		r.greeting.Store(&request)
	}
	err := r.try(ctx, request)
	// The client must see a refusal as it is, to tell which era the server speaks.
	if status, ok := errors.AsType[*StatusError](err); ok && status.refusal != nil && !status.WantsLogin() {
		r.link.deliver(request.Failure(err), nil)
	} else if err != nil {
		r.link.line.fail(request, cmp.Or(r.link.Err(), err))
	}
}

// try returns an error that counts only if no reply has arrived.
func (r *remote) try(ctx context.Context, request Message) error {
	if protocol := request.Revision(); protocol != "" && r.old.Load() == nil {
		return r.tryModern(ctx, request, protocol)
	}
	if request.Method == MethodInitialize && r.old.Load() == nil {
		return r.tryInitialize(ctx, request)
	}
	session := r.streamable.session.Load()
	err := r.transport().send(ctx, request, r.link.line.negotiated())
	if *session != "" && r.isForgotten(ctx, session, err) && r.renewSession(ctx, session) {
		return r.streamable.send(ctx, request, r.link.line.negotiated())
	}
	return err
}

// isForgotten reports whether a request failed because the server has lost the session, and so has not acted on it.
// The protocol has 404 for that. The reference server says 400, which counts if it then refuses a mere ping too.
func (r *remote) isForgotten(ctx context.Context, session *string, err error) bool {
	if !hasStatus(err, http.StatusBadRequest) {
		return hasStatus(err, http.StatusNotFound) && !hasCode(err, CodeMethodNotFound)
	}
	err = r.streamable.send(ctx, Message{ID: r.link.newID(), Method: "ping"}, r.link.line.negotiated())
	return hasStatus(err, http.StatusBadRequest) || r.streamable.session.Load() != session
}

func (r *remote) tryModern(ctx context.Context, request Message, protocol string) error {
	if r.streamable.marks.Lacks(request) {
		// If the list fails, the call may succeed all the same.
		_, _ = ReadList(MethodListTools, "tools", protocol, func(cursor sdk.RawJSON) (sdk.RawJSON, error) {
			return r.link.Ask(ctx, request.Alike(MethodListTools, cursor))
		})
	}
	return r.streamable.send(ctx, request, protocol)
}

func (r *remote) tryInitialize(ctx context.Context, request Message) error {
	err := errNoReply
	if !r.link.Endpoint.SSE {
		err = r.streamable.send(ctx, request, "")
	}
	if !mayBeSSE(err) || r.link.line.pending.Find(request.ID) == nil {
		return err
	}
	old := newLine(r.link.Log, r.link.line.pending, r.link.deliver)
	if sseErr := old.dialSSE(ctx, r.streamable.client); sseErr != nil {
		if r.link.Endpoint.SSE {
			return sseErr
		}
		return err
	}
	r.old.Store(old)
	context.AfterFunc(old.life, func() { r.link.line.end(context.Cause(old.life)) })
	return old.transport.send(ctx, request, "")
}

// renewSession repeats the client's handshake, unless another request has done so since it used the lost session.
func (r *remote) renewSession(ctx context.Context, lost *string) bool {
	r.renewing.Lock()
	defer r.renewing.Unlock()
	if r.streamable.session.Load() != lost {
		return true
	}
	if _, err := r.link.Ask(ctx, *r.greeting.Load()); err != nil {
		return false
	}
	r.link.Send(Message{Method: MethodInitialized})
	// What the new session lists may be new too.
	r.link.OnMessage(Message{Method: "notifications/tools/list_changed"})
	return true
}

func (r *remote) close() {
	if old := r.old.Load(); old != nil {
		old.close()
	}
}
