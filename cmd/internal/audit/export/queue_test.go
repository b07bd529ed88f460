package export

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
)

func TestAFullQueueDropsAndCounts(t *testing.T) {
	reached := make(chan struct{})
	noteReached := sync.OnceFunc(func() { close(reached) })
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		noteReached()
		<-r.Context().Done()
	}))
	defer server.Close()
	var log strings.Builder
	x := New(hclog.New(&hclog.LoggerOptions{Output: &log}))
	hooks := []Destination{Webhook{Endpoint: Endpoint{URL: server.URL, Timeout: time.Hour}, Events: []string{everything}, Format: JSON}}
	x.SendTo(hooks)
	x.Send(audit.Event{Type: audit.Startup})
	<-reached
	for range 19_999 {
		x.Send(audit.Event{Type: audit.Reload})
	}
	if x.SendTo(hooks); len(x.queues[0].waiting) != queueLength {
		t.Errorf("%d events wait after a reload that changed nothing", len(x.queues[0].waiting))
	}
	x.Close()
	x.Send(audit.Event{Type: audit.Shutdown})
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "dropped=20000 ") {
		t.Error(log.String())
	}
}
