package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

// gatewayOf prepares a gateway in a folder of its own, with every guard on but no rate limit. A server is a command line.
func gatewayOf(t testing.TB, settings string, servers map[string][]string) *exec.Cmd {
	t.Helper()
	cmd := command(t, "serve", "--gateway", "spine.toml")
	var commands []string
	for name, line := range servers {
		args, _ := json.Marshal(line[1:])
		settings += fmt.Sprintf("\n[[servers]]\nname = %q\ncommand = %q\nargs = %s\n", name, line[0], args)
		commands = append(commands, strconv.Quote(line[0]))
	}
	settings += "[security]\nglobal_rate_limit = 0\nper_tool_rate_limit = 0\nallowed_commands = [" + strings.Join(commands, ",") + "]\n"
	if err := os.WriteFile(filepath.Join(cmd.Dir, "spine.toml"), []byte("[spine]\nstartup_wait_seconds = 60\n"+settings),
		0o600); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func callText(t *testing.T, session *mcp.ClientSession, tool string, arguments object) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil || result.IsError {
		t.Fatalf("%s: %v %+v", tool, err, result)
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func TestRoutingCutsTheCorpus(t *testing.T) {
	t.Parallel()
	corpus.Each(t, testRoutingCutsTheCorpus)
}

func testRoutingCutsTheCorpus(t *testing.T, from corpus.Corpus) {
	servers, scan := map[string][]string{}, []string{"scan", "--json", "--only-check", "W04"}
	for _, file := range from.Servers(t) {
		servers[strings.TrimSuffix(filepath.Base(file), ".json")], scan = []string{"fixture", file}, append(scan, "--tools-json", file)
	}
	var whole struct{ Totals struct{ Anthropic int } }
	runJSON(t, command(t, scan...), &whole)
	session := connect(t, &mcp.CommandTransport{Command: gatewayOf(t, "[routing]\nenabled = true\n", servers)})
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	listed, _ := json.Marshal(list.Tools)
	ours := map[string]string{"translate a phrase": "translate_phrase", "when is a loan due": "get_loan"}
	shared := map[string]string{
		"create a GitHub issue": "create_issue", "take a screenshot of the page": "screenshot",
		"create a calendar event": "event", "draw a pie chart": "pie",
	}
	for query, want := range corpus.Pick(from, ours, shared) {
		found := callText(t, session, "find_tools", object{"query": query})
		saved := 100 - 100*float64(tokens.Count(string(listed)+found))/float64(whole.Totals.Anthropic)
		t.Logf("%s: %.1f%% saved", query, saved)
		if saved < corpus.Pick(from, 75.0, 95.0) || !strings.Contains(gjson.Get(found, "tools.#.name").Raw, want) {
			t.Errorf("found %s", gjson.Get(found, "tools.#.name"))
		}
	}

	session = connect(t, &mcp.CommandTransport{Command: gatewayOf(t, "[routing]\nenabled = true\nmode = 'names'\n", servers)})
	if list, err = session.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	var names struct{ Totals struct{ Anthropic int } }
	dump := filepath.Join(t.TempDir(), "names.json")
	writeJSON(t, dump, list)
	runJSON(t, command(t, "scan", "--json", "--only-check", "W04", "--tools-json", dump), &names)
	described := callText(t, session, "describe_tools", object{"names": []string{corpus.Pick(from, "get_loan", "get-current-user")}})
	saved := 100 - 100*float64(names.Totals.Anthropic+tokens.Count(described))/float64(whole.Totals.Anthropic)
	if t.Logf("names: %.1f%% saved", saved); saved < corpus.Pick(from, 75.0, 85.0) || !strings.Contains(described, "properties") {
		t.Errorf("described %s", described)
	}
}

func BenchmarkGatewayCall(b *testing.B) {
	dump := syntheticDump(b, b.TempDir(), 20)
	compareCalls(b, dump, gatewayOf(b, "[token_budget]\ndaily_limit = 1_000_000_000\n", map[string][]string{"a": {"fixture", dump}}), 20)
}
