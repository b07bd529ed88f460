package toolsearch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/go-hclog"
)

// seaServer knows one meaning: whether a text is about the sea.
type seaServer struct {
	extraWidth atomic.Int32
	isDown     atomic.Bool
	// pause holds requests while it is locked.
	pause sync.RWMutex
}

func (s *seaServer) start(t *testing.T) Options {
	useCacheFolder(t, t.TempDir())
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return Options{Model: "sea", EmbeddingsURL: server.URL}
}

func (s *seaServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.pause.RLock()
	defer s.pause.RUnlock()
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || s.isDown.Load() {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	var data []any
	for _, text := range request.Input {
		vector := make([]float32, 2+s.extraWidth.Load())
		if strings.Contains(text, "sailors") || strings.Contains(text, "ocean") {
			vector[0] = 1
		} else {
			vector[1] = 1
		}
		data = append(data, map[string]any{"embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func mustWait(t *testing.T, router *Router) {
	t.Helper()
	if err := router.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestLexicalUntilVectorsAreReady(t *testing.T) {
	var server seaServer
	server.pause.Lock()
	router := New(t.Context(), server.start(t))
	router.SetTools(sampleTools)
	expectFirst(t, router, "ocean violin", "t4")
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if err := router.Wait(over); !errors.Is(err, context.Canceled) {
		t.Errorf("Wait gives %v", err)
	}
	server.pause.Unlock()
	mustWait(t, router)
	expectFirst(t, router, "ocean violin", "tidetables")
	expectFirst(t, router, "violin", "t4")
	expectFirst(t, router, "tidetables", "tidetables")
}

func TestFailureIsLoggedOnceAndOutlived(t *testing.T) {
	var server seaServer
	var log bytes.Buffer
	options := server.start(t)
	options.Log = hclog.New(&hclog.LoggerOptions{Output: &log})
	server.isDown.Store(true)
	router := New(t.Context(), options)
	router.SetTools(sampleTools)
	if err := router.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "503") {
		t.Fatalf("Wait gives %v", err)
	}
	expectFirst(t, router, "ocean violin", "t4")

	server.isDown.Store(false)
	router.job.ended = router.job.ended.Add(-2 * retryDelay)
	expectFirst(t, router, "ocean violin", "t4")
	mustWait(t, router)
	expectFirst(t, router, "ocean violin", "tidetables")

	server.isDown.Store(true)
	expectFirst(t, router, "ocean violin", "t4")
	if strings.Count(log.String(), "503") != 1 {
		t.Errorf("the log is %q", &log)
	}
}

func TestMissingModel(t *testing.T) {
	router := New(t.Context(), Options{Model: "./absent"})
	router.SetTools(sampleTools)
	if err := router.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "./absent") {
		t.Errorf("Wait gives %v", err)
	}
	expectFirst(t, router, "violin", "t4")
}

func TestServerChangesItsModel(t *testing.T) {
	var server seaServer
	router := readyRouter(t, server.start(t), sampleTools)
	server.extraWidth.Store(3)
	expectFirst(t, router, "ocean violin", "t4")
	mustWait(t, router)
	expectFirst(t, router, "ocean violin", "tidetables")
}

func TestSearchesWhileToolsChange(t *testing.T) {
	router := readyRouter(t, new(seaServer).start(t), sampleTools)
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for range 20 {
				router.SetTools(sampleTools[:4+worker])
				expectFirst(t, router, "scroll down", "scroll_down")
			}
		})
	}
	group.Wait()
	mustWait(t, router)
	expectFirst(t, router, "ocean", "tidetables")
}

// Wait returns once the model and the present tools' vectors are ready, or says why they will not be.
// Without a model there is nothing to wait for.
func (r *Router) Wait(ctx context.Context) error {
	for {
		_, job := r.current()
		if job == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-job.done:
		}
		if _, latest := r.current(); latest == job {
			return job.err
		}
	}
}
