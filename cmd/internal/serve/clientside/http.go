package clientside

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

// Each legacy session may be a process, and clients often leave without a word.
const (
	maxSessions = 100 // for each user
	idleLimit   = 30 * time.Minute
)

// Users returns the user of a token, and false for an unknown token. Where no token is needed, it accepts "".
type Users func(token string) (user string, isKnown bool)

// hubKey has the id "" for the hub that all modern requests of a user share.
type hubKey struct{ user, id string }

type httpFront struct {
	open  Opener
	users Users
	marks wire.HeaderMarks

	mutex sync.Mutex
	hubs  map[hubKey]*hub // nil at the end
}

// HTTP serves Streamable HTTP until ctx is done. Where no token is needed, it answers only requests that name this machine.
func HTTP(ctx context.Context, listener net.Listener, users Users, open Opener) error {
	front := &httpFront{open: open, users: users, hubs: map[hubKey]*hub{}}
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
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	user, isKnown := f.users(token)
	_, isOpen := f.users("")
	key := hubKey{user, r.Header.Get(wire.SessionHeader)}
	switch {
	case err != nil || r.Header.Get("Origin") != "" && !redirect.IsLoopback(origin.Hostname()),
		isOpen && !redirect.IsLoopback((&url.URL{Host: r.Host}).Hostname()):
		refuse(http.StatusForbidden, "a web page or another host's name cannot be used to reach this server")
	case !isKnown:
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(http.StatusUnauthorized, "send the token as Authorization: Bearer")
	case r.Method == http.MethodPost && contentType != "application/json":
		refuse(http.StatusUnsupportedMediaType, "send application/json")
	case r.Method == http.MethodPost:
		f.post(w, r, key)
	case r.Method != http.MethodGet && r.Method != http.MethodDelete || key.id == "":
		w.Header().Set("Allow", http.MethodPost)
		refuse(http.StatusMethodNotAllowed, "without a session, only POST is served")
	default:
		if session := f.findSession(w, r, key, wire.Message{}); session != nil && r.Method == http.MethodGet {
			session.listen(w, r)
		} else if session != nil {
			f.end(key, session)
			w.WriteHeader(http.StatusNoContent)
		}
	}
}

func (f *httpFront) post(w http.ResponseWriter, r *http.Request, key hubKey) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxMessageSize))
	if err != nil {
		tooLarge := wire.Message{}.Refusal(wire.CodeInvalidRequest, "the message passes the limit of 64 MiB")
		respond(w, http.StatusRequestEntityTooLarge, tooLarge.Line())
		return
	}
	messages, refusals, isBatch := parse(body)
	if len(refusals) > 0 {
		respond(w, http.StatusBadRequest, refusals[0].Line())
		return
	}
	switch first := messages[0]; {
	case !isBatch && (wire.IsModern(r.Header.Get(wire.ProtocolHeader)) || first.Revision() != "" && key.id == ""):
		f.postModern(w, r, key.user, first)
	case first.Method == wire.MethodInitialize:
		key.id = rand.Text()
		if session := f.start(w, key, first); session != nil {
			w.Header().Set(wire.SessionHeader, key.id)
			session.exchange(w, r, messages)
		}
	default:
		if session := f.findSession(w, r, key, first); session != nil {
			session.exchange(w, r, messages)
		}
	}
}

// findSession answers the request itself if there is none.
func (f *httpFront) findSession(w http.ResponseWriter, r *http.Request, key hubKey, request wire.Message) *hub {
	protocol := r.Header.Get(wire.ProtocolHeader)
	f.mutex.Lock()
	session := f.hubs[key]
	f.mutex.Unlock()
	switch {
	case key.id == "":
		noSession := request.Refusal(wire.CodeInvalidRequest, "send initialize first, and then its Mcp-Session-Id")
		respond(w, http.StatusBadRequest, noSession.Line())
	case session == nil:
		respond(w, http.StatusNotFound, request.Refusal(wire.CodeInvalidRequest, "this session has ended; send initialize again").Line())
	case protocol != "" && !wire.IsLegacy(protocol):
		respond(w, http.StatusBadRequest, request.Refusal(wire.CodeInvalidRequest, "this protocol version is not supported").Line())
	default:
		return session
	}
	return nil
}

// start returns the hub of that key, which it opens if need be. It answers the request itself if it cannot.
func (f *httpFront) start(w http.ResponseWriter, key hubKey, request wire.Message) *hub {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if known := f.hubs[key]; known != nil {
		return known
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(f.hubs)), func(other hubKey) bool { return other.user != key.user })
	if f.hubs == nil || len(others) >= maxSessions {
		tooMany := request.Refusal(wire.CodeInternalError, "too many sessions are open; end one with DELETE")
		respond(w, http.StatusServiceUnavailable, tooMany.Line())
		return nil
	}
	opened, err := newHub(f.open, key.user, key.id == "")
	if err != nil {
		respond(w, http.StatusBadGateway, request.Failure(err).Line())
		return nil
	}
	f.hubs[key] = opened
	go func() {
		opened.waitUntilUnused()
		f.end(key, opened)
	}()
	return opened
}

func (f *httpFront) end(key hubKey, ended *hub) {
	f.mutex.Lock()
	if f.hubs[key] == ended {
		delete(f.hubs, key)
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
