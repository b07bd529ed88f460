package wire

import (
	"context"
	"errors"
	"net/http"
	"net/url"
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
	*httpClient
	link     *Link
	marks    HeaderMarks
	protocol atomic.Pointer[string] // the negotiated revision
	session  atomic.Pointer[string]
	old      atomic.Pointer[url.URL] // where to post, once the server is known to speak the transport of 2024

	renewing sync.Mutex
	greeting atomic.Pointer[Message] // the client's initialize, which a lost session needs again
}

func newRemote(link *Link) (*remote, error) {
	client, err := newHTTPClient(link.Endpoint, link.Identity)
	r := &remote{httpClient: client, link: link}
	r.protocol.Store(new(string))
	r.session.Store(new(string))
	return r, err
}

// send takes a client's notification or reply.
func (r *remote) send(outgoing Message) {
	var err error
	sent := background(func() {
		if err = r.notify(outgoing); err != nil {
			r.link.Log.Debug("a message was not taken", "error", r.link.Explain(err))
		}
	})
	if outgoing.Method != MethodInitialized {
		closesWithin(sent, orderLimit)
	} else if <-sent; err == nil && r.old.Load() == nil {
		opened := make(chan struct{})
		go r.listen(sync.OnceFunc(func() { close(opened) }))
		closesWithin(opened, listenLimit)
	}
}

func (r *remote) notify(outgoing Message) error {
	ctx, cancel := context.WithTimeout(r.link.life, notifyLimit)
	defer cancel()
	return r.post(ctx, outgoing)
}

// post sends a legacy message on the transport that the server speaks.
func (r *remote) post(ctx context.Context, outgoing Message) error {
	if r.old.Load() != nil {
		return r.postOld(ctx, outgoing)
	}
	return r.postStreamable(ctx, outgoing, *r.protocol.Load())
}

// learn takes from a result what later requests must repeat in their headers.
func (r *remote) learn(request Message, result sdk.RawJSON) {
	switch {
	case request.Method == MethodInitialize:
		if protocol := jsonio.ObjectOf(result).Text("protocolVersion"); revision().MatchString(protocol) {
			r.protocol.Store(&protocol)
		}
	case request.Method == MethodListTools && request.Revision() != "":
		r.marks.Learn(result)
	}
}

// request returns an error that counts only if no reply has arrived.
func (r *remote) request(ctx context.Context, request Message) error {
	if request.Method == MethodInitialize {
		r.greeting.Store(&request)
	}
	switch protocol := request.Revision(); {
	case r.old.Load() != nil:
		return r.postOld(ctx, request)
	case protocol != "":
		return r.requestModern(ctx, request, protocol)
	case request.Method == MethodInitialize:
		return r.initialize(ctx, request)
	}
	session := r.session.Load()
	err := r.post(ctx, request)
	if *session != "" && r.isForgotten(ctx, session, err) && r.renewSession(ctx, session) {
		return r.post(ctx, request)
	}
	return err
}

// isForgotten reports whether a request failed because the server has lost the session, and so has not acted on it.
// The protocol has 404 for that. The reference server says 400, which counts if it then refuses a mere ping too.
func (r *remote) isForgotten(ctx context.Context, session *string, err error) bool {
	if !hasStatus(err, http.StatusBadRequest) {
		return hasStatus(err, http.StatusNotFound) && !hasCode(err, CodeMethodNotFound)
	}
	err = r.post(ctx, Message{ID: r.link.newID(), Method: "ping"})
	return hasStatus(err, http.StatusBadRequest) || r.session.Load() != session
}

func (r *remote) requestModern(ctx context.Context, request Message, protocol string) error {
	if r.marks.lacks(request) {
		// If the list fails, the call may succeed all the same.
		_, _ = ReadList(MethodListTools, "tools", protocol, func(cursor sdk.RawJSON) (sdk.RawJSON, error) {
			return r.link.Ask(ctx, request.Alike(MethodListTools, cursor))
		})
	}
	return r.postStreamable(ctx, request, protocol)
}

// initialize turns to the transport of 2024 if the POST fails as it does with such a server.
func (r *remote) initialize(ctx context.Context, request Message) error {
	err := errNoReply
	if !r.link.Endpoint.SSE {
		err = r.postStreamable(ctx, request, "")
	}
	mayBeOld := hasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed) || errors.Is(err, errNoReply)
	if !mayBeOld || r.link.pending.Find(request.ID) == nil {
		return err
	}
	switch oldErr := r.dialOld(ctx); {
	case oldErr == nil:
		return r.postOld(ctx, request)
	case r.link.Endpoint.SSE || !errors.Is(oldErr, errNotSSE) && !offersNoStream(oldErr):
		return oldErr
	}
	return err
}

// renewSession repeats the client's handshake, unless another request has done so since it used the lost session.
func (r *remote) renewSession(ctx context.Context, lost *string) bool {
	r.renewing.Lock()
	defer r.renewing.Unlock()
	if r.session.Load() != lost {
		return true
	}
	if _, err := r.link.Ask(ctx, *r.greeting.Load()); err != nil {
		return false
	}
	r.send(Message{Method: MethodInitialized})
	// What the new session lists may be new too.
	r.link.OnMessage(Message{Method: "notifications/tools/list_changed"})
	return true
}
