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
	checkMending(t, `{"message": "Set reasoning_effort to 'none'."}`)
	checkMending(t, `{"message": "Tools do not go with reasoning.", "param": "reasoning_effort"}`)
}

func checkMending(t *testing.T, refusal string) {
	t.Helper()
	requests := 0
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests++
		body, _ := io.ReadAll(r.Body)
		code, reply := http.StatusOK, `{"choices": [{"message": {"tool_calls": [{"function": {"name": "t", "arguments": "{}"}}]}}]}`
		if strings.Contains(string(body), `"max_tokens"`) {
			code, reply = http.StatusBadRequest, `{"error": {"message": "Use 'max_completion_tokens' instead."}}`
		} else if !strings.Contains(string(body), `"reasoning_effort":"none"`) {
			code, reply = http.StatusBadRequest, `{"error": `+refusal+`}`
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
		`[{"error": {"details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", ` +
			`"retryDelay": "34.5s"}]}}]`: 34500 * time.Millisecond,
		`{"error": {"message": "Please try again in 1m2s."}}`:    62 * time.Second,
		`{"error": {"message": "Please retry in 20ms."}}`:        20 * time.Millisecond,
		`{"error": {"message": "Try again in 4 seconds."}}`:      4 * time.Second,
		`{"error": {"message": "Please retry after 1 minute."}}`: time.Minute,
		`{"error": {"message": "Please try again in a while."}}`: 0,
	} {
		if got, isNamed := pauseOf(nil, []byte(body)); got != want || isNamed != (want > 0) {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestWhichRateLimitsStopTheRun(t *testing.T) {
	const quota = `{"error": {"details": [{"violations": [{"quotaId": "GenerateRequestsPer@PerProjectPerModel"}]}, {"retryDelay": "3s"}]}}`
	limit := func(remaining, reset string) http.Header {
		return http.Header{"X-Ratelimit-Remaining-Requests": {remaining}, "X-Ratelimit-Reset-Requests": {reset}}
	}
	for _, c := range []struct {
		header  http.Header
		body    string
		isFinal bool
		pause   time.Duration
	}{
		{nil, strings.ReplaceAll(quota, "@", "Day"), true, 0},
		{nil, strings.ReplaceAll(quota, "@", "Minute"), false, 3 * time.Second},
		{limit("0", "4s"), "{}", false, 4 * time.Second},
		{limit("0", "4"), "{}", false, 4 * time.Second},
		{limit("0", "6m0s"), "{}", true, 0},
		{limit("9", "6m0s"), "{}", false, 0},
		{limit("0", "4s"), `{"error": {"code": "insufficient_quota"}}`, true, 0},
	} {
		t.Setenv("GEMINI_API_KEY", "test")
		endpoint, err := NewEndpoint(Gemini, "a-model")
		if err != nil {
			t.Fatal(err)
		}
		earliest := time.Now().Add(c.pause).UnixNano()
		err = endpoint.failure(&http.Response{StatusCode: http.StatusTooManyRequests, Header: c.header}, []byte(c.body))
		if IsFinal(err) != c.isFinal || !c.isFinal && endpoint.notBefore.Load() < earliest {
			t.Errorf("%v: got %v, final: %v", c, err, IsFinal(err))
		}
	}
}
