package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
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

// postStreamable sends one message on Streamable HTTP.
// It ends a request with errNoReply, which counts only if no reply has arrived by then.
func (r *remote) postStreamable(ctx context.Context, outgoing Message, protocol string) error {
	isInitialize := outgoing.Method == MethodInitialize
	headers := r.headers(protocol)
	if isInitialize || IsModern(protocol) {
		delete(headers, SessionHeader)
	}
	headers["Content-Type"], headers["Accept"] = "application/json", "application/json, "+eventStreamType
	headers[MethodHeader] = outgoing.Method
	if IsModern(protocol) {
		for name, value := range r.marks.Headers(outgoing) {
			headers[name] = encodeHeader(value)
		}
	}
	response, err := r.do(ctx, http.MethodPost, r.address, outgoing.Line(), headers)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if isInitialize {
		r.session.Store(new(response.Header.Get(SessionHeader)))
	}
	switch {
	case !outgoing.IsRequest():
		return nil
	case mediaType(response) == eventStreamType:
		return r.follow(ctx, response.Body, outgoing, protocol)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxMessageSize+1))
	switch {
	case len(body) > MaxMessageSize:
		return errTooLarge
	case err != nil:
		return fmt.Errorf("its reply broke off: %w", err)
	}
	r.link.receive(body)
	return errNoReply
}

// follow reads a reply stream. A legacy server may close it early, and expects a GET that resumes it.
func (r *remote) follow(ctx context.Context, body io.Reader, request Message, protocol string) error {
	stream := eventStream{retry: defaultRetry}
	receive := func(_ string, data []byte) { r.link.receive(data) }
	err := stream.read(body, receive)
	for range maxResumes {
		if errors.Is(err, errTooLarge) || stream.lastID == "" || IsModern(protocol) || r.link.pending.Find(request.ID) == nil {
			break
		}
		if closesWithin(ctx.Done(), stream.retry) {
			return context.Cause(ctx)
		}
		response, failure := r.get(ctx, stream)
		if failure != nil {
			return fmt.Errorf("its reply broke off and could not be resumed: %w", failure)
		}
		err = stream.read(response.Body, receive)
		response.Body.Close()
	}
	return cmp.Or(err, errNoReply)
}

// listen reads the stream on which a legacy server speaks unasked, for as long as it offers one.
func (r *remote) listen(opened func()) {
	defer opened()
	session, stream := r.session.Load(), eventStream{retry: defaultRetry}
	for failures := 0; r.session.Load() == session; failures++ {
		response, err := r.get(r.link.life, stream)
		opened()
		if err == nil {
			if mediaType(response) == eventStreamType {
				_ = stream.read(response.Body, func(_ string, data []byte) { failures = 0; r.link.receive(data) })
			}
			response.Body.Close()
		}
		if offersNoStream(err) || closesWithin(r.link.life.Done(), max(stream.retry, defaultRetry<<min(failures, 6))) {
			return
		}
	}
}

// get opens a stream, or resumes it.
func (r *remote) get(ctx context.Context, stream eventStream) (*http.Response, error) {
	headers := r.headers(*r.protocol.Load())
	headers["Accept"], headers["Last-Event-ID"] = eventStreamType, stream.lastID
	return r.do(ctx, http.MethodGet, r.address, nil, headers)
}

func offersNoStream(err error) bool {
	return hasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented)
}

func (r *remote) headers(protocol string) map[string]string {
	return map[string]string{ProtocolHeader: protocol, SessionHeader: *r.session.Load()}
}

func (r *remote) close() {
	defer r.client.CloseIdleConnections()
	if *r.session.Load() == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeLimit)
	defer cancel()
	if response, err := r.do(ctx, http.MethodDelete, r.address, nil, r.headers(*r.protocol.Load())); err == nil {
		response.Body.Close()
	}
}
