package clientside

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// hub hands each message of one session to the HTTP response that it belongs on.
type hub struct {
	session  Session
	isModern bool
	// unasked is the stream of a legacy GET. It keeps a few messages until one comes.
	unasked          *stream
	byID, byProgress wire.Pending[*stream]

	mutex    sync.Mutex
	calls    []*stream // the open POSTs, oldest first
	users    int
	lastUsed time.Time
}

func newHub(open Opener, user string, isModern bool) (h *hub, err error) {
	h = &hub{isModern: isModern, unasked: newStream(), lastUsed: time.Now()}
	h.session, err = open(user, h.route)
	return h, err
}

func (h *hub) route(message wire.Message) {
	var target *stream
	switch subscription := message.Meta()[wire.SubscriptionKey]; {
	case message.Method == "":
		target = h.byID.Take(message.ID)
	case message.Method == "notifications/progress":
		target = h.byProgress.Find(jsonio.ObjectOf(message.Params)["progressToken"])
	case message.About != nil:
		target = h.byID.Find(message.About)
	case subscription != nil:
		target = h.byID.Find(subscription)
	case !strings.HasSuffix(message.Method, "/list_changed") && !strings.HasSuffix(message.Method, "/updated"):
		// Nothing says which call a log line or a question is about, and the newest is the likeliest.
		h.mutex.Lock()
		if len(h.calls) > 0 {
			target = h.calls[len(h.calls)-1]
		}
		h.mutex.Unlock()
	}
	if (target == nil || !target.put(message)) && message.Method != "" && !h.isModern {
		h.unasked.offer(message)
	}
}

// expect makes a stream for the replies to these requests. It is nil if one's id is taken.
func (h *hub) expect(requests []wire.Message) (replies *stream, release func()) {
	replies = newStream()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if slices.ContainsFunc(requests, func(request wire.Message) bool { return h.byID.Find(request.ID) != nil }) {
		return nil, nil
	}
	tokens := make([]sdk.RawJSON, len(requests))
	for i, request := range requests {
		h.byID.Add(request.ID, replies)
		if tokens[i] = request.Meta()["progressToken"]; tokens[i] != nil {
			h.byProgress.Add(tokens[i], replies)
		}
	}
	if h.users++; requests[0].Method != wire.MethodListen {
		h.calls = append(h.calls, replies)
	}
	return replies, func() {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		close(replies.gone)
		for i, request := range requests {
			h.byID.Remove(request.ID, replies)
			h.byProgress.Remove(tokens[i], replies)
		}
		h.calls = slices.DeleteFunc(h.calls, func(other *stream) bool { return other == replies })
		h.users, h.lastUsed = h.users-1, time.Now()
	}
}

// exchange serves a legacy POST.
func (h *hub) exchange(w http.ResponseWriter, r *http.Request, messages []wire.Message) {
	requests := slices.DeleteFunc(slices.Clone(messages), func(message wire.Message) bool { return !message.IsRequest() })
	if len(requests) == 0 {
		h.handle(messages)
		w.WriteHeader(http.StatusAccepted)
		return
	}
	replies, release := h.expect(requests)
	if replies == nil {
		respond(w, http.StatusBadRequest, requests[0].IDIsTaken().Line())
		return
	}
	defer release()
	go h.handle(messages)
	out := &response{w: w}
	out.startEvents()
	for missing := len(requests); missing > 0; {
		message, ok := replies.next(r.Context(), h.session)
		if !ok {
			return
		}
		if message.Method == "" {
			missing--
		}
		// An empty message stands for the reply that a cancelled request does not get.
		if message.Method != "" || message.ID != nil {
			out.write(message, http.StatusOK)
		}
	}
}

func (h *hub) handle(messages []wire.Message) {
	for _, message := range messages {
		h.session.Handle(message)
		if cancelled := h.byID.Take(message.Cancelled()); cancelled != nil {
			cancelled.put(wire.Message{})
		}
	}
}

// listen serves a legacy GET.
func (h *hub) listen(w http.ResponseWriter, r *http.Request) {
	use := func(change int) {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.users, h.lastUsed = h.users+change, time.Now()
	}
	use(1)
	defer use(-1)
	out := &response{w: w}
	out.startEvents()
	for {
		message, ok := h.unasked.next(r.Context(), h.session)
		if !ok {
			return
		}
		out.write(message, http.StatusOK)
	}
}

func (h *hub) waitUntilUnused() {
	for isIdle := false; !isIdle; {
		select {
		case <-h.session.Done():
			return
		case <-time.After(time.Minute):
		}
		h.mutex.Lock()
		isIdle = !h.isModern && h.users == 0 && time.Since(h.lastUsed) > idleLimit
		h.mutex.Unlock()
	}
}
