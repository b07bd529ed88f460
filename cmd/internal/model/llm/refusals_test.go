package llm

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestARefusedRequestIsMendedOnce(t *testing.T) {
	requests := 0
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests++
		body, _ := io.ReadAll(r.Body)
		code, reply := http.StatusOK, `{"choices": [{"message": {"tool_calls": [{"function": {"name": "t", "arguments": "{}"}}]}}]}`
		if strings.Contains(string(body), `"max_tokens"`) {
			code, reply = http.StatusBadRequest, `{"error": {"message": "Use 'max_completion_tokens' instead."}}`
		} else if !strings.Contains(string(body), `"reasoning_effort":"none"`) {
			code, reply = http.StatusBadRequest, `{"error": {"message": "Set reasoning_effort to 'none'."}}`
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, reply)
	}))
	defer provider.Close()
	t.Setenv("OPENAI_BASE_URL", provider.URL)
	endpoint, err := NewEndpoint(OpenAI, "a-deployment")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []int{3, 4} {
		answer, _, err := endpoint.Ask(t.Context(), Question{Tools: []Tool{{Name: "t", Schema: sdk.RawJSON("{}")}}})
		if err != nil || answer.Tool != "t" || requests != want {
			t.Errorf("got %v and %v after %d requests, want %d", answer, err, requests, want)
		}
	}
}

func TestAPauseInTheBody(t *testing.T) {
	for body, want := range map[string]time.Duration{
		`[{"error": {"details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "34.5s"}]}}]`: 34500 * time.Millisecond,
		`{"error": {"message": "Please try again in 1m2s."}}`:                                                      62 * time.Second,
		`{"error": {"message": "Please retry in 20ms."}}`:                                                          20 * time.Millisecond,
		`{"error": {"message": "Please try again in a while."}}`:                                                   0,
	} {
		if got, isNamed := pauseOf(nil, []byte(body)); got != want || isNamed != (want > 0) {
			t.Errorf("%s: got %v", body, got)
		}
	}
}
