package clientside

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

// Each legacy session may be a process, and clients often leave without a word.
const (
	maxSessions = 100
	idleLimit   = 30 * time.Minute
)

type httpFront struct {
	open  Opener
	token string
	marks wire.HeaderMarks

	mutex sync.Mutex
	// hubs holds the legacy sessions by their ids, and under "" the one that all modern requests share. It is nil at the end.
	hubs map[string]*hub
}

// HTTP serves Streamable HTTP until ctx is done. Without a token it answers only requests that name this machine.
func HTTP(ctx context.Context, listener net.Listener, token string, open Opener) error {
	front := &httpFront{open: open, token: token, hubs: map[string]*hub{}}
	server := &http.Server{Handler: front, ReadHeaderTimeout: time.Minute}
	defer front.closeAll()
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (f *httpFront) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, text string) {
		respond(w, status, wire.Message{}.Refusal(wire.CodeInvalidRequest, text).Line())
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	contentType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case err != nil || r.Header.Get("Origin") != "" && !redirect.IsLoopback(origin.Hostname()),
		f.token == "" && !redirect.IsLoopback((&url.URL{Host: r.Host}).Hostname()):
		refuse(http.StatusForbidden, "a web page or another host's name cannot be used to reach this server")
	case f.token != "" && (!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(f.token)) != 1):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(http.StatusUnauthorized, "send the token as Authorization: Bearer")
	case r.Method == http.MethodPost && contentType != "application/json":
		refuse(http.StatusUnsupportedMediaType, "send application/json")
	case r.Method == http.MethodPost:
		f.post(w, r)
	case r.Method != http.MethodGet && r.Method != http.MethodDelete || r.Header.Get(wire.SessionHeader) == "":
		w.Header().Set("Allow", http.MethodPost)
		refuse(http.StatusMethodNotAllowed, "without a session, only POST is served")
	default:
		if session := f.findSession(w, r, wire.Message{}); session != nil && r.Method == http.MethodGet {
			session.listen(w, r)
		} else if session != nil {
			f.end(r.Header.Get(wire.SessionHeader), session)
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

func (f *httpFront) post(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxMessageSize))
	if err != nil {
		respond(w, http.StatusRequestEntityTooLarge, wire.Message{}.Refusal(wire.CodeInvalidRequest, "the message passes the limit of 64 MiB").Line())
		return
	}
	messages, refusals, isBatch := parse(body)
	if len(refusals) > 0 {
		respond(w, http.StatusBadRequest, refusals[0].Line())
		return
	}
	switch first := messages[0]; {
	case !isBatch && (wire.IsModern(r.Header.Get(wire.ProtocolHeader)) || first.Revision() != "" && r.Header.Get(wire.SessionHeader) == ""):
		f.postModern(w, r, first)
	case first.Method == wire.MethodInitialize:
		id := rand.Text()
		if session := f.start(w, id, first); session != nil {
			w.Header().Set(wire.SessionHeader, id)
			session.exchange(w, r, messages)
		}
	default:
		if session := f.findSession(w, r, first); session != nil {
			session.exchange(w, r, messages)
		}
	}
}

// findSession answers the request itself if there is none.
func (f *httpFront) findSession(w http.ResponseWriter, r *http.Request, request wire.Message) *hub {
	id, protocol := r.Header.Get(wire.SessionHeader), r.Header.Get(wire.ProtocolHeader)
	f.mutex.Lock()
	session := f.hubs[id]
	f.mutex.Unlock()
	switch {
	case id == "":
		respond(w, http.StatusBadRequest, request.Refusal(wire.CodeInvalidRequest, "send initialize first, and then its Mcp-Session-Id").Line())
	case session == nil:
		respond(w, http.StatusNotFound, request.Refusal(wire.CodeInvalidRequest, "this session has ended; send initialize again").Line())
	case protocol != "" && !wire.IsLegacy(protocol):
		respond(w, http.StatusBadRequest, request.Refusal(wire.CodeInvalidRequest, "this protocol version is not supported").Line())
	default:
		return session
	}
	return nil
}

// start returns the hub of that id, which it opens if need be. It answers the request itself if it cannot.
func (f *httpFront) start(w http.ResponseWriter, id string, request wire.Message) *hub {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if known := f.hubs[id]; known != nil {
		return known
	}
	if f.hubs == nil || len(f.hubs) >= maxSessions {
		respond(w, http.StatusServiceUnavailable, request.Refusal(wire.CodeInternalError, "too many sessions are open; end one with DELETE").Line())
		return nil
	}
	opened, err := newHub(f.open, id == "")
	if err != nil {
		respond(w, http.StatusBadGateway, request.Failure(err).Line())
		return nil
	}
	f.hubs[id] = opened
	go func() {
		opened.waitUntilUnused()
		f.end(id, opened)
	}()
	return opened
}

func (f *httpFront) end(id string, ended *hub) {
	f.mutex.Lock()
	if f.hubs[id] == ended {
		delete(f.hubs, id)
	}
	f.mutex.Unlock()
	ended.session.Close()
}

func (f *httpFront) closeAll() {
	f.mutex.Lock()
	hubs := f.hubs
	f.hubs = nil
	f.mutex.Unlock()
	var closing sync.WaitGroup
	for _, open := range hubs {
		closing.Go(open.session.Close)
	}
	closing.Wait()
}

func respond(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}
