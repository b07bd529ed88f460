package clientside

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

// echo answers each request at once with its parameters, but never answers "wait".
type echo struct{ send Send }

func (e echo) Handle(message wire.Message) {
	if message.IsRequest() && message.Method != "wait" {
		e.send(message.Reply(message.Params))
	}
}
func (echo) Done() <-chan struct{} { return nil }
func (echo) Err() error            { return nil }
func (echo) Finish()               {}
func (echo) Close()                {}

func TestWhatAClientOnStdioIsAnswered(t *testing.T) {
	const (
		ask     = `{"id":1,"method":"echo","params":7}`
		answer  = `{"jsonrpc":"2.0","id":1,"result":7}`
		wait    = `{"id":2,"method":"wait"}`
		cancel  = `{"method":"notifications/cancelled","params":{"requestId":2}}`
		invalid = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"Invalid request"}}`
		notJSON = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`
		idTaken = `{"jsonrpc":"2.0","id":2,"error":{"code":-32600,"message":"another request with this id awaits its reply"}}`
	)
	for _, c := range []struct{ name, input, want string }{
		{"a byte order mark and blank lines", "\ufeff" + ask + "\r\n\n", answer},
		{"a request after a broken line", "{\n" + ask, notJSON + "\n" + answer},
		{"an empty batch", "[]", invalid},
		{"a batch with a bad part", "[" + ask + ",3]", "[" + invalid + "," + answer + "]"},
		{"a batch with a cancelled part", "[" + ask + "," + wait + "]\n" + cancel, "[" + answer + "]"},
		{"a batch of notifications", "[" + cancel + "]", ""},
		{"an id that is in use", wait + "\n" + wait + "\n" + cancel, idTaken},
	} {
		var out strings.Builder
		open := func(_ string, send Send) (Session, error) { return echo{send}, nil }
		err := Stdio(t.Context(), strings.NewReader(c.input), &out, "", open)
		if got := strings.TrimSpace(out.String()); err != nil || got != c.want {
			t.Errorf("%s: got %s (%v), want %s", c.name, got, err, c.want)
		}
	}
}

func TestTheStatusOfAModernRefusal(t *testing.T) {
	for _, c := range []struct {
		method     string
		code, want int
	}{
		{wire.MethodCallTool, wire.CodeMethodNotFound, http.StatusNotFound},
		{wire.MethodCallTool, wire.CodeHeaderMismatch, http.StatusBadRequest},
		{wire.MethodCallTool, wire.CodeInternalError, http.StatusOK},
		{wire.MethodDiscover, wire.CodeInternalError, http.StatusBadRequest},
	} {
		request := wire.Message{Method: c.method}
		if got := statusOf(request, request.Refusal(c.code, "no")); got != c.want {
			t.Errorf("%s refused with %d has the status %d, want %d", c.method, c.code, got, c.want)
		}
	}
}
