package login

import (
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
	address string
	server  *http.Server
	answers chan url.Values
}

func listen(ctx context.Context, port int) (*callback, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("cannot wait for the browser: %w; pass another --port", err)
	}
	c := &callback{address: fmt.Sprintf("http://%s/callback", listener.Addr()), answers: make(chan url.Values, 1)}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /callback", c.receive)
	c.server = &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = c.server.Serve(listener) }()
	return c, nil
}

func (c *callback) receive(w http.ResponseWriter, request *http.Request) {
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
		return nil, context.Cause(ctx)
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
}
