package main_test

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// countingServer is a legacy server on loopback. Its tool count says how often it was called, hang never ends, and ask asks the person.
func countingServer(t *testing.T) string {
	var calls atomic.Int64
	server := mcp.NewServer(&mcp.Implementation{Name: "counting"}, nil)
	for name, answer := range map[string]func(context.Context, *mcp.CallToolRequest) (any, error){
		"count": func(context.Context, *mcp.CallToolRequest) (any, error) { return calls.Add(1), nil },
		"other": func(context.Context, *mcp.CallToolRequest) (any, error) { return "other", nil },
		"hang":  func(context.Context, *mcp.CallToolRequest) (any, error) { return <-t.Context().Done(), nil },
		"ask": func(ctx context.Context, call *mcp.CallToolRequest) (any, error) {
			_, err := call.Session.Elicit(ctx, &mcp.ElicitParams{
				Message: "private", RequestedSchema: object{"type": "object", "properties": object{}},
			})
			return "asked", err
		},
	} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: object{"type": "object"}},
			func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				value, err := answer(ctx, call)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(value)}}}, err
			})
	}
	listening := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(listening.Close)
	return fmt.Sprintf("\n[[servers]]\nname = 's'\nurl = %q\ntimeout_seconds = 2\ncircuit_breaker_threshold = 1\n", listening.URL)
}

// rawClient speaks to a shared gateway in either era, and declines each question of a legacy server.
type rawClient struct {
	t                       *testing.T
	address, token, session string
	isModern                bool
}

func (c *rawClient) post(message object, headers ...string) string {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message)
	request, _ := http.NewRequestWithContext(c.t.Context(), http.MethodPost, c.address, bytes.NewReader(body))
	headers = append(headers, "Content-Type", "application/json", "Authorization", "Bearer "+c.token, "Mcp-Session-Id", c.session)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	said := response.Status
	c.session = cmp.Or(c.session, response.Header.Get("Mcp-Session-Id"))
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if said += lines.Text(); !c.isModern && strings.Contains(lines.Text(), "elicitation/create") {
			c.post(object{"id": gjson.Get(strings.TrimPrefix(lines.Text(), "data: "), "id").Value(), "result": object{"action": "decline"}})
		}
	}
	return said
}

func (c *rawClient) expect(tool, want string) {
	c.t.Helper()
	if got := c.call(tool); !strings.Contains(got, want) {
		c.t.Fatalf("%s with the token %q gives %s, want %s", tool, c.token, got, want)
	}
}

func (c *rawClient) call(tool string) string {
	can := object{"elicitation": object{}}
	if c.isModern {
		meta := object{"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": can}
		return c.post(object{"id": 1, "method": "tools/call", "params": object{"name": tool, "_meta": meta}},
			"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", tool)
	}
	if c.session == "" {
		c.post(object{"id": 1, "method": "initialize", "params": object{"capabilities": can}})
	}
	return c.post(object{"id": 2, "method": "tools/call", "params": object{"name": tool}})
}

var twoUsers = fmt.Sprintf("\n[[users]]\nname = 'ana'\ntoken = '${ANA}'\n[[users]]\nname = 'bo'\ntoken_sha256 = '%x'\n",
	sha256.Sum256([]byte("of-bo")))

// shareGateway returns the file of a gateway on HTTP, and what makes its clients.
func shareGateway(t *testing.T, text string, flags ...string) (file string, client func(token string, isModern bool) *rawClient) {
	file = writeText(t, filepath.Join(t.TempDir(), "spine.toml"), text)
	address := startListening(t, []string{"ANA=of-ana", "MCP_CHECKUP_TOKEN=of-all"}, append(flags, "--gateway", file)...)
	return file, func(token string, isModern bool) *rawClient {
		return &rawClient{t: t, address: address, token: token, isModern: isModern}
	}
}

func auditOf(t *testing.T, file string, flags ...string) string {
	output, err := command(t, append([]string{
		"audit", "--json", "--db", filepath.Join(filepath.Dir(file), "spine_audit.db"),
	}, flags...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

const onceOnly = `# METADATA
# title: A second call
# custom: {id: ACME01, severity: high}
package acme.once

findings contains {"summary": "was called before"} if {
	some earlier in input.call.earlier
	earlier.tool == input.call.tool
	earlier.tool == "other"
}
`

func TestUsersOfASharedGatewayAreKeptApart(t *testing.T) {
	t.Parallel()
	for _, isModern := range []bool{false, true} {
		policy := filepath.Dir(writeText(t, filepath.Join(t.TempDir(), "once.rego"), onceOnly))
		file, client := shareGateway(t, "[tool_cache]\nenabled = true\ncacheable_tools = ['count']\n[security]\nper_tool_rate_limit = 2\n"+
			twoUsers+countingServer(t),
			"--policy", policy)
		ana, bo, all := client("of-ana", isModern), client("of-bo", isModern), client("of-all", isModern)
		client("", isModern).expect("count", "401")
		client("of-nobody", isModern).expect("count", "401")
		ana.expect("count", `"text":"1"`)
		ana.expect("count", `"text":"1"`)
		ana.expect("count", "rate limit")
		client("of-ana", isModern).expect("count", "rate limit")
		bo.expect("count", `"text":"2"`)
		all.expect("count", `"text":"3"`)
		ana.expect("other", `"text":"other"`)
		ana.expect("other", "ACME01")
		bo.expect("other", `"text":"other"`)
		if bo.session = ana.session; !isModern {
			bo.expect("count", "404")
		}
		rows := auditOf(t, file, "--event", "tool_call")
		if users := gjson.Get(rows, "events.#.user|@ugly").Raw; users != `["ana","ana","bo","shared","ana","bo"]` {
			t.Error(users)
		}
	}
}

func TestEachUserHasABudget(t *testing.T) {
	t.Parallel()
	_, client := shareGateway(t, "[token_budget]\ndaily_limit = 1\naction = 'block'\n"+twoUsers+countingServer(t))
	client("of-ana", true).expect("count", `"text":"1"`)
	client("of-ana", true).expect("count", "budget")
	client("of-bo", true).expect("count", `"text":"2"`)
}

func TestOneClientsHungCallCostsAnotherNothing(t *testing.T) {
	t.Parallel()
	_, client := shareGateway(t, countingServer(t))
	first, second := client("of-all", false), client("of-all", false)
	second.expect("ask", "private")
	first.expect("hang", "timeout_seconds")
	first.expect("count", "timed out 1 times")
	second.expect("count", `"text":"1"`)
	// This question might be about the call that hung.
	if got := second.call("ask"); strings.Contains(got, "private") || !strings.Contains(got, "cannot tell") {
		t.Error(got)
	}
}

func TestAChangedFileIsTakenUnlessItIsBad(t *testing.T) {
	t.Parallel()
	journal, dump := filepath.Join(t.TempDir(), "journal"),
		writeText(t, filepath.Join(t.TempDir(), "d.json"), `{"tools": [{"name": "local"}]}`)
	policy := filepath.Dir(writeText(t, filepath.Join(t.TempDir(), "once.rego"), onceOnly))
	local := fmt.Sprintf("\n[security]\nallowed_commands = ['fixture']\n"+
		"[[servers]]\nname = 'l'\ncommand = 'fixture'\nargs = ['-journal', %q, %q]\n", journal, dump)
	remote, rule := countingServer(t), "\n[[security.tools]]\npattern = 'other'\naction = 'deny'\n"
	file, client := shareGateway(t, twoUsers+local, "--policy", policy)
	ana, bo, reloads := client("of-ana", false), client("of-bo", false), 0
	change := func(text string, isTaken bool) {
		t.Helper()
		writeText(t, file, text)
		var outcomes []gjson.Result
		waitUntil(t, "the file is read again", func() bool {
			outcomes = gjson.Get(auditOf(t, file, "--event", "reload"), "events.#.details.success").Array()
			return len(outcomes) > reloads
		})
		if reloads++; outcomes[reloads-1].Bool() != isTaken {
			t.Fatal(auditOf(t, file, "--event", "reload"))
		}
	}
	ana.expect("local", `"result"`)
	bo.expect("count", "Unknown tool")

	change(twoUsers+local+remote+rule, true)
	ana.expect("count", `"text":"1"`)
	ana.expect("other", "denies this tool")
	for _, bad := range []string{
		"", twoUsers + local + remote + "[[security.tools]\n", local + remote + "[[user]]\n", "[spine]\naudit_db = 'b.db'\n" + remote,
	} {
		change(bad, false)
		bo.expect("other", "denies this tool")
	}
	if alive, started := survivors(readText(t, journal)); len(alive) != 1 || started != 1 {
		t.Errorf("the unchanged server was started %d times, and %v run", started, alive)
	}

	change("[[users]]\nname = 'ana'\ntoken = '${ANA}'\n"+remote, true)
	bo.expect("count", "401")
	ana.expect("other", `"text":"other"`)
	ana.expect("local", "Unknown tool")
	waitUntil(t, "the removed server has ended", func() bool {
		alive, _ := survivors(readText(t, journal))
		return len(alive) == 0
	})
	if digests := gjson.Get(auditOf(t, file, "--event", "tool_call"), "events.#.policy").Array(); digests[0].Str == digests[1].Str {
		t.Error("the policy's digest has not changed:", digests)
	}
}
