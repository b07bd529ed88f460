package preflight_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/preflight"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// connect starts a server whose only root is the folder "root". The function that it returns makes a request, and gives the reply.
func connect(t *testing.T) func(method, params string) string {
	hometest.Enter(t)
	for _, folder := range []string{"root", "root-beside"} {
		hometest.Write(t, folder+"/tools.json", `[{"name": "add_note", "description": "Adds a note.", "inputSchema": {"type": "object"}}]`)
	}
	roots, rootsErr := preflight.NewRoots([]string{"root"})
	policy, err := checkup.Open(t.Context(), &checkup.Options{NeverAsks: true, Grades: true}, console.New())
	if err = errors.Join(rootsErr, err); err != nil {
		t.Fatal(err)
	}
	server, replies := &preflight.Server{Roots: roots, Policy: policy}, make(chan wire.Message)
	if _, err := server.Open("", func(reply wire.Message) { replies <- reply }); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(policy.Close)
	t.Cleanup(server.Close)
	return func(method, params string) string {
		server.Handle(wire.Message{ID: sdk.RawJSON("1"), Method: method, Params: sdk.RawJSON(params)})
		reply := <-replies
		return string(reply.Result) + string(reply.Error)
	}
}

func TestOnlyFilesBelowARootAreRead(t *testing.T) {
	ask := connect(t)
	scan := func(target string) string {
		return ask("tools/call", fmt.Sprintf(`{"name": "preflight_scan", "arguments": {"target": %q}}`, target))
	}
	inside, _ := filepath.Abs("root/tools.json")
	outside, _ := filepath.Abs("root-beside/tools.json")
	for _, target := range []string{"tools.json", inside} {
		if got := scan(target); !strings.Contains(got, "structuredContent") {
			t.Errorf("%s: got %s", target, got)
		}
	}
	refused := []string{outside, "../root-beside/tools.json", "../root-beside/absent.json", ".."}
	if os.Symlink(outside, "root/link.json") == nil { // Not every user of Windows may make one.
		refused = append(refused, "link.json")
	}
	for _, target := range refused {
		if got := scan(target); !strings.Contains(got, "below the allowed roots") || !strings.Contains(got, `"isError":true`) {
			t.Errorf("%s: got %s", target, got)
		}
	}
}

func TestHowRequestsAreAnswered(t *testing.T) {
	ask := connect(t)
	for _, c := range [][3]string{
		{"initialize", `{"protocolVersion": "2024-11-05"}`, `"protocolVersion":"2024-11-05"`},
		{"initialize", `{"protocolVersion": "1999-01-01"}`, `"protocolVersion":"` + wire.LatestLegacy},
		{"tools/list", `{}`, `"readOnlyHint":true`},
		{"tools/call", `{"name": "preflight_name_check", "arguments": {"name": "githuub"}}`, "structuredContent"},
		{"tools/call", `{"name": "preflight_scan", "arguments": {"target": 5}}`, `"isError":true`},
		{"tools/call", `{"name": "other"}`, "-32602"},
		{"prompts/list", `{}`, "-32601"},
	} {
		if got := ask(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s %s: got %s", c[0], c[1], got)
		}
	}
}
