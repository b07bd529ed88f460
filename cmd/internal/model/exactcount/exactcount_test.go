package exactcount_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/exactcount"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm/llmtest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// count asks a provider that charges 300 tokens and one for each letter of a name. It refuses a request with a name that starts with "bad".
func count(t *testing.T, names ...string) (sdk.Exact, error) {
	asker, _ := llmtest.Asker(t, func(request llmtest.Request) llmtest.Reply {
		if slices.ContainsFunc(request.Tools, func(name string) bool { return strings.HasPrefix(name, "bad") }) {
			return llmtest.Reply{Status: http.StatusBadRequest}
		}
		return llmtest.Reply{Tokens: 300 + len(strings.Join(request.Tools, ""))}
	})
	var tools []sdk.Tool
	for _, name := range names {
		tools = append(tools, sdk.Tool{Name: name, InputSchema: sdk.RawJSON(`{"type":"object"}`)})
	}
	counts, err := exactcount.Count(t.Context(), asker, [][]sdk.Tool{tools})
	return append(counts, sdk.Exact{})[0], err
}

func TestTheToolsAndOneOverheadAddUp(t *testing.T) {
	var twoBatches []string
	for i := range 101 {
		twoBatches = append(twoBatches, fmt.Sprintf("t%03d", i))
	}
	for _, c := range []struct {
		names           []string
		tokens, refused int
	}{
		{[]string{"add"}, 3, 0},
		{[]string{"add", "search"}, 9, 0},
		{[]string{"add", "bad_name", "search"}, 9, 1},
		{[]string{"add", "add"}, 3, 1},
		{twoBatches, 404, 0},
	} {
		got, err := count(t, c.names...)
		if got.Tokens != c.tokens || got.Overhead != 300 || len(got.Refused) != c.refused || got.Tools[c.names[0]] != len(c.names[0]) {
			t.Errorf("%.40q: got %+v, %v", strings.Join(c.names, " "), got, err)
		}
	}
	if _, err := count(t, "bad_one", "bad_two"); !hometest.Says(err, "every tool is refused") {
		t.Errorf("a count of nothing gives %v", err)
	}
}
