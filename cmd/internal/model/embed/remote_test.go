package embed

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
)

func startServer(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	useCacheFolder(t, t.TempDir())
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func mustCache(t *testing.T, model *Model, texts ...string) [][]float32 {
	t.Helper()
	vectors, err := model.CachedVectors(t.Context(), texts)
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func TestRemoteVectorsAreCachedAndRebuilt(t *testing.T) {
	requests := make(chan string, 9)
	server := startServer(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model string
			Input []string
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		requests <- fmt.Sprint(r.URL.Path, " ", r.Header.Get("Authorization"), " ", request)
		if len(request.Input) == 1 {
			fmt.Fprint(w, `{"data":[{"embedding":[0,2]}]}`)
		} else {
			fmt.Fprint(w, `{"data":[{"index":1,"embedding":[0,2]},{"index":0,"embedding":[3,4]}]}`)
		}
	})
	expect := func(path, name, want string) *Model {
		t.Helper()
		model := mustOpen(t, Source{Model: name, URL: server.URL + path, APIKey: "key"})
		if got := mustCache(t, model, "a", "b"); !reflect.DeepEqual(got, [][]float32{{0.6, 0.8}, {0, 1}}) {
			t.Errorf("the vectors are %v", got)
		}
		got := ""
		for len(requests) > 0 {
			got += <-requests
		}
		if got != want {
			t.Errorf("the server got %q, want %q", got, want)
		}
		return model
	}
	model := expect("/v1/", "m", "/v1/embeddings Bearer key {m [a b]}")
	expect("/v1/embeddings", "m", "")
	write(t, model.cache.folder, digest("b"), strings.Repeat("x", 40))
	expect("/v1", "m", "/v1/embeddings Bearer key {m [b]}")
	expect("/v1", "m", "")
	expect("/v1", "n", "/v1/embeddings Bearer key {n [a b]}")
}

func TestRemoteFaultsShowNoSecret(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, "hunter2 is wrong", "401"},
		{307, "", "307"},
		{200, "hunter2", "not a list"},
		{200, `{"data":[]}`, "0 vectors for 2"},
		{200, `{"data":[{"embedding":[1]},{"index":0,"embedding":[1]}]}`, "repeated index"},
		{200, `{"data":[{"embedding":[1]},{"index":2,"embedding":[1]}]}`, "repeated index"},
		{200, `{"data":[{"embedding":[1]},{"embedding":[1,2]}]}`, "differ in length"},
		{200, `{"data":[{"embedding":[1]},{"embedding":[3e38]}]}`, "not finite"},
		{0, "", "no embeddings from"},
	} {
		server := startServer(t, func(w http.ResponseWriter, _ *http.Request) {
			if c.status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		model := mustOpen(t, Source{Model: "m", URL: server.URL + "?key=hunter2", APIKey: "hunter2"})
		_, err := model.CachedVectors(t.Context(), []string{"a", "b"})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v gives %v", c, err)
		}
	}
	expectOpenError(t, Source{Model: "m", URL: "v1/embeddings"}, "not an HTTP address")
}
