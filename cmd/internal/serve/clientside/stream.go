package clientside

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

// writeLimit keeps a client that does not read from holding up the others.
const writeLimit = 30 * time.Second

// stream holds the messages for one HTTP response.
type stream struct {
	messages chan wire.Message
	gone     chan struct{}
}

func newStream() *stream { return &stream{make(chan wire.Message, 32), make(chan struct{})} }

// put reports whether the response was still open.
func (s *stream) put(message wire.Message) bool {
	select {
	case s.messages <- message:
		return true
	case <-s.gone:
		return false
	}
}

// offer drops a message for which there is no room.
func (s *stream) offer(message wire.Message) {
	select {
	case s.messages <- message:
	default:
	}
}

// next fails when the client has gone, or when the session has and nothing is left.
func (s *stream) next(ctx context.Context, session Session) (wire.Message, bool) {
	select {
	case message := <-s.messages:
		return message, true
	case <-ctx.Done():
		return wire.Message{}, false
	case <-session.Done():
	}
	select {
	case message := <-s.messages:
		return message, true
	case <-time.After(lastWords):
		return wire.Message{}, false
	}
}

// response is a stream of events, unless it starts with a refusal that needs a status of its own.
type response struct {
	w        http.ResponseWriter
	isEvents bool
}

func (r *response) startEvents() {
	r.isEvents = true
	r.w.Header().Set("Content-Type", "text/event-stream")
	r.w.Header().Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(r.w, "retry: 1000\n\n")
	_ = http.NewResponseController(r.w).Flush()
}

func (r *response) write(message wire.Message, status int) {
	control := http.NewResponseController(r.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeLimit))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	if !r.isEvents && status != http.StatusOK {
		respond(r.w, status, message.Line())
		return
	}
	if !r.isEvents {
		r.startEvents()
	}
	_, _ = r.w.Write(append(append([]byte("event: message\ndata: "), message.Line()...), '\n'))
	_ = control.Flush()
}
