package live

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
)

// serve reads the database when a page asks, so it is idle while nobody looks.
func (w Watch) serve(ctx context.Context, out *console.Console, m *model) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", w.Port))
	if err != nil {
		return fmt.Errorf("cannot serve the page: %w; name another port, or 0 for any that is free", err)
	}
	defer listener.Close()
	// The token is no cookie, as a browser would send that to every other port of this machine too.
	token := rand.Text()
	address := fmt.Sprintf("http://%s/?token=%s", listener.Addr(), token)
	if w.JSON {
		err = out.PrintJSON(map[string]string{"url": address})
	} else {
		err = out.Printf("%s\n", address)
	}
	if err != nil {
		return err
	}
	out.Notice("Open this address to watch %s. Whoever has it can read the page. Ctrl-C ends it.", w.Database)

	var reading sync.Mutex
	draw := func() ([]byte, error) {
		reading.Lock()
		defer reading.Unlock()
		m.update(ctx)
		return page(m.view(w.Database, time.Now()), w.Refresh)
	}
	server := &http.Server{Handler: handler(token, draw), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func handler(token string, draw func() ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": assets().policy, "Cache-Control": "no-store", "Referrer-Policy": "no-referrer",
			"X-Content-Type-Options": "nosniff", "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		// Any port will do, so that the page can be seen through a tunnel.
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case host != "127.0.0.1" && host != "localhost" && host != "::1", origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This page is only for its own address on this machine.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(token)) != 1:
			http.Error(w, "Open the whole address that mcp-checkup audit watch has printed, with its token.", http.StatusForbidden)
		case r.URL.Path != "/":
			http.NotFound(w, r)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "This page can only be read.", http.StatusMethodNotAllowed)
		default:
			body, err := draw()
			if err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = w.Write(body)
		}
	}
}
