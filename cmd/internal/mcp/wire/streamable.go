package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// The headers of Streamable HTTP.
const (
	SessionHeader  = "Mcp-Session-Id"
	ProtocolHeader = "Mcp-Protocol-Version"
	MethodHeader   = "Mcp-Method"
)

const (
	eventStreamType = "text/event-stream"

	defaultRetry = 250 * time.Millisecond
	maxResumes   = 100
	goodbyeLimit = time.Second
)

var errNoReply = errors.New("its HTTP response held no MCP reply; check that the URL is the server's MCP endpoint")

// streamableTransport is Streamable HTTP: one POST for each message.
type streamableTransport struct {
	line    *line
	marks   *HeaderMarks
	client  *httpClient
	session atomic.Pointer[string]
}

func (c *line) dialStreamable(client *httpClient) *streamableTransport {
	transport := &streamableTransport{line: c, client: client, marks: &HeaderMarks{}}
	transport.session.Store(new(string))
	c.transport = transport
	return transport
}

// send ends a request with errNoReply, which counts only if no reply has arrived by then.
func (t *streamableTransport) send(ctx context.Context, outgoing Message, protocol string) error {
	isInitialize := outgoing.Method == MethodInitialize
	headers := t.headers(protocol)
	if isInitialize || IsModern(protocol) {
		delete(headers, SessionHeader)
	}
	headers["Content-Type"], headers["Accept"], headers[MethodHeader] = "application/json", "application/json, "+eventStreamType, outgoing.Method
	if IsModern(protocol) {
		for name, value := range t.marks.Headers(outgoing) {
			headers[name] = encodeHeader(value)
		}
	}
	response, err := t.client.do(ctx, http.MethodPost, t.client.address, outgoing.Line(), headers)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if isInitialize {
		t.session.Store(new(response.Header.Get(SessionHeader)))
	}
	switch {
	case outgoing.Method == "" || !isSet(outgoing.ID):
		return nil
	case mediaType(response) == eventStreamType:
		return t.follow(ctx, response.Body, outgoing, protocol)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxMessageSize+1))
	switch {
	case len(body) > MaxMessageSize:
		return errTooLarge
	case err != nil:
		return fmt.Errorf("its reply broke off: %w", err)
	}
	t.line.receive(body)
	return errNoReply
}

// follow reads a reply stream. A legacy server may close it early, and expects a GET that resumes it.
func (t *streamableTransport) follow(ctx context.Context, body io.Reader, request Message, protocol string) error {
	stream := eventStream{retry: defaultRetry}
	receive := func(_ string, data []byte) { t.line.receive(data) }
	err := stream.read(body, receive)
	for range maxResumes {
		if errors.Is(err, errTooLarge) || stream.lastID == "" || IsModern(protocol) || t.line.pending.Find(request.ID) == nil {
			break
		}
		select {
		case <-time.After(stream.retry):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		headers := t.headers(protocol)
		headers["Accept"], headers["Last-Event-ID"] = eventStreamType, stream.lastID
		response, failure := t.client.do(ctx, http.MethodGet, t.client.address, nil, headers)
		if failure != nil {
			return fmt.Errorf("its reply broke off and could not be resumed: %w", failure)
		}
		err = stream.read(response.Body, receive)
		response.Body.Close()
	}
	return cmp.Or(err, errNoReply)
}

// listen reads the stream on which a legacy server speaks unasked, for as long as it offers one.
func (t *streamableTransport) listen(protocol string, opened func()) {
	defer opened()
	session, stream := t.session.Load(), eventStream{retry: defaultRetry}
	for failures := 0; t.session.Load() == session; failures++ {
		headers := t.headers(protocol)
		headers["Accept"], headers["Last-Event-ID"] = eventStreamType, stream.lastID
		response, err := t.client.do(t.line.life, http.MethodGet, t.client.address, nil, headers)
		opened()
		if err == nil {
			if mediaType(response) == eventStreamType {
				_ = stream.read(response.Body, func(_ string, data []byte) { failures = 0; t.line.receive(data) })
			}
			response.Body.Close()
		}
		if hasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented) {
			return
		}
		select {
		case <-time.After(max(stream.retry, defaultRetry<<min(failures, 6))):
		case <-t.line.life.Done():
			return
		}
	}
}

func (t *streamableTransport) headers(protocol string) map[string]string {
	return map[string]string{ProtocolHeader: protocol, SessionHeader: *t.session.Load()}
}

func (t *streamableTransport) close() {
	defer t.client.client.CloseIdleConnections()
	headers := t.headers(t.line.negotiated())
	if headers[SessionHeader] == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeLimit)
	defer cancel()
	if response, err := t.client.do(ctx, http.MethodDelete, t.client.address, nil, headers); err == nil {
		response.Body.Close()
	}
}
