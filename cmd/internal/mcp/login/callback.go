package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// callback is the loopback address to which the browser brings the authorization server's answer.
type callback struct {
	address   *url.URL
	listeners []net.Listener
	server    *http.Server
	answers   chan url.Values
}

func listen(ctx context.Context, wanted *url.URL) (*callback, error) {
	listeners, address, err := bind(ctx, *wanted)
	if err != nil {
		return nil, err
	}
	c := &callback{address: address, listeners: listeners, answers: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: http.HandlerFunc(c.receive), ReadHeaderTimeout: 10 * time.Second}
	for _, listener := range listeners {
		go func() { _ = c.server.Serve(listener) }()
	}
	return c, nil
}

func (c *callback) receive(w http.ResponseWriter, request *http.Request) {
	if request.Method != http.MethodGet || request.URL.Path != cmp.Or(c.address.Path, "/") {
		http.NotFound(w, request)
		return
	}
	query := request.URL.Query()
	if !query.Has("code") && !query.Has("error") {
		http.Error(w, "This is not an authorization server's answer.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, "You can close this page. mcp-checkup shows the result in your terminal.\n")
	select {
	case c.answers <- query:
	default:
	}
}

func (c *callback) await(ctx context.Context, state string, masker *mask.Masker) (*auth.AuthorizationResult, error) {
	var answer url.Values
	select {
	case answer = <-c.answers:
	case <-ctx.Done():
		return nil, advice{fmt.Errorf("%w; if the page refused the redirect to %s, pass the one that it takes with --redirect-uri",
			context.Cause(ctx), c.address)}
	}
	teach(masker, answer.Get("code"))
	switch {
	// The SDK checks the state too, but never sees a refusal.
	case answer.Get("state") != state:
		return nil, advice{errors.New("the browser's answer has the state of another login; close older login pages and try again")}
	case answer.Has("error"):
		reason := strings.TrimSpace(answer.Get("error") + " " + answer.Get("error_description"))
		return nil, advice{fmt.Errorf("the authorization server refused (%s); try again and allow access, or pass another --scope", reason)}
	}
	return &auth.AuthorizationResult{Code: answer.Get("code"), State: state, Iss: answer.Get("iss")}, nil
}

// close lets the browser's page finish, but does not wait for the idle connections that browsers open.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	_ = c.server.Shutdown(ctx)
	_ = c.server.Close()
	// The HTTP server cannot close a listener that it has not begun to serve, and the next try may need the port.
	for _, listener := range c.listeners {
		_ = listener.Close()
	}
}
