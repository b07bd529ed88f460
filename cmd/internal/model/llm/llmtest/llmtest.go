// Package llmtest plays a provider with OpenAI's API on loopback.
package llmtest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
)

// Request is a question or a count, as the provider sees it.
type Request struct {
	// User is "" in a count.
	User  string
	Tools []string
}

// Reply is the tool that is chosen, a count, or with a Status a failure.
type Reply struct {
	Tool, Arguments string
	Tokens, Status  int
}

// Asker returns one that makes one call at a time, at no cost, and the count of its requests.
func Asker(t *testing.T, answer func(Request) Reply) (*questions.Asker, *atomic.Int64) {
	requests := new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		reply := answer(readRequest(r.Body))
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		calls := ""
		if reply.Tool != "" {
			calls = fmt.Sprintf(`{"function": {"name": %q, "arguments": %q}}`, reply.Tool, cmp.Or(reply.Arguments, "{}"))
		}
		fmt.Fprintf(w, `{"choices": [{"message": {"content": "Hello.", "tool_calls": [%s]}}], "input_tokens": %d,
			"usage": {"prompt_tokens": %[2]d, "completion_tokens": 1}}`, calls, reply.Tokens)
	}))
	t.Cleanup(server.Close)
	t.Setenv("OPENAI_BASE_URL", server.URL)
	t.Setenv("OPENAI_API_KEY", "")
	endpoint, err := llm.NewEndpoint(llm.OpenAI, "test-model")
	if err != nil {
		t.Fatal(err)
	}
	return &questions.Asker{
		Endpoint: endpoint, Answers: &questions.Answers{}, Budget: &questions.Budget{}, Concurrency: 1,
		Notice: t.Logf, Progress: progress.Discard(),
	}, requests
}

func readRequest(body io.Reader) (request Request) {
	var sent struct {
		Messages []jsonio.Object `json:"messages"`
		Tools    []jsonio.Object `json:"tools"`
	}
	data, _ := io.ReadAll(body)
	_ = jsonio.Decode(data, &sent) // The test fails on the answer to an empty request.
	for _, message := range sent.Messages {
		request.User = message.Text("content")
	}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, cmp.Or(tool.Text("name"), jsonio.ObjectOf(tool["function"]).Text("name")))
	}
	return request
}
