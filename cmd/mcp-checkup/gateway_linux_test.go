package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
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
	if err := os.WriteFile(filepath.Join(cmd.Dir, "spine.toml"), []byte("[spine]\nstartup_wait_seconds = 60\n"+settings), 0o600); err != nil {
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

func TestGatewayRestartsAHungServer(t *testing.T) {
	dump := filepath.Join(t.TempDir(), "dump.json")
	_ = os.WriteFile(dump, []byte(`{"tools": [{"name": "t"}]}`), 0o600)
	_ = os.WriteFile(dump+".sh", []byte("echo $$ >pid; exec fixture "+dump), 0o600)
	cmd := gatewayOf(t, fmt.Sprintf("[[servers]]\nname = 's'\ncommand = 'sh'\nargs = [%q]\ntimeout_seconds = 1\ncircuit_breaker_threshold = 1\n", dump+".sh"),
		map[string][]string{"other": {"sh", "-c", "true"}})
	session := connect(t, &mcp.CommandTransport{Command: cmd})
	callText(t, session, "t", nil)
	text, _ := os.ReadFile(filepath.Join(cmd.Dir, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if pid == 0 || syscall.Kill(pid, syscall.SIGSTOP) != nil {
		t.Fatal("cannot stop the server")
	}
	for range 200 { // well within the breaker's pause
		if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "t"}); err == nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Error("the server was not restarted")
}

func TestGatewayRenewsALostSession(t *testing.T) {
	realTools(t)
	var behind atomic.Pointer[url.URL]
	restart := func() {
		address, _ := url.Parse(startEverything(t, "streamableHttp", ""))
		behind.Store(address)
	}
	restart()
	address := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind.Load()) }})
	t.Cleanup(address.Close)
	session := connect(t, &mcp.CommandTransport{Command: gatewayOf(t, fmt.Sprintf("[[servers]]\nname = 's'\nurl = '%s/mcp'\n", address.URL), nil)})
	callText(t, session, "echo", object{"message": "before"})
	restart()
	if got := callText(t, session, "echo", object{"message": "after"}); got != "Echo: after" {
		t.Error(got)
	}
}

func TestFiveRealServersThroughOneGateway(t *testing.T) {
	realTools(t)
	for _, overHTTP := range []bool{false, true} {
		t.Run(fmt.Sprint("HTTP=", overHTTP), func(t *testing.T) {
			cmd := gatewayOf(t, fmt.Sprintf("[[servers]]\nname = 'everything'\nurl = %q\n", startEverything(t, "streamableHttp", "/mcp")), map[string][]string{
				"filesystem": {"mcp-server-filesystem", "."}, "memory": {"env", "MEMORY_FILE_PATH=" + filepath.Join(t.TempDir(), "m"), "mcp-server-memory"},
				"git": {"mcp-server-git"}, "time": {"mcp-server-time"},
			})
			if output, err := exec.Command("git", "init", cmd.Dir).CombinedOutput(); err != nil {
				t.Fatal(string(output))
			}
			var transport mcp.Transport = &mcp.CommandTransport{Command: cmd}
			if overHTTP {
				transport = &mcp.StreamableClientTransport{Endpoint: startListening(t, nil, "--gateway", filepath.Join(cmd.Dir, "spine.toml"))}
			}
			session, file := connect(t, transport), filepath.Join(cmd.Dir, "note.txt")
			callText(t, session, "write_file", object{"path": file, "content": "a; b && c"})
			callText(t, session, "create_entities", object{"entities": []object{{"name": "plan", "entityType": "note", "observations": []string{}}}})
			for _, c := range []struct {
				tool      string
				arguments object
				want      string
			}{
				{"read_text_file", object{"path": file}, "a; b && c"},
				{"read_graph", object{}, "plan"},
				{"get-sum", object{"a": 2, "b": 3}, "5"},
				{"git_status", object{"repo_path": cmd.Dir}, "note.txt"},
				{"get_current_time", object{"timezone": "Europe/Oslo"}, "Europe/Oslo"},
			} {
				if got := callText(t, session, c.tool, c.arguments); !strings.Contains(got, c.want) {
					t.Errorf("%s gives %s", c.tool, got)
				}
			}
			prompt, promptErr := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "simple-prompt"})
			resource, readErr := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "demo://resource/dynamic/text/1"})
			if promptErr != nil || readErr != nil || len(prompt.Messages) == 0 || resource.Contents[0].Text == "" {
				t.Errorf("got %v and %v", promptErr, readErr)
			}
		})
	}
}

func TestRoutingCutsTheCorpus(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(shared(t, "corpus/servers"), "*.json"))
	servers, scan := map[string][]string{}, []string{"scan", "--json", "--only-check", "W04"}
	for _, file := range files {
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
	for query, want := range map[string]string{
		"create a GitHub issue": "create_issue", "take a screenshot of the page": "screenshot", "create a calendar event": "event", "draw a pie chart": "pie",
	} {
		found := callText(t, session, "find_tools", object{"query": query})
		saved := 100 - 100*float64(tokens.Count(string(listed)+found))/float64(whole.Totals.Anthropic)
		if t.Logf("%s: %.1f%% saved", query, saved); saved < 95 || !strings.Contains(gjson.Get(found, "tools.#.name").Raw, want) {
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
	described := callText(t, session, "describe_tools", object{"names": []string{"get-current-user"}})
	saved := 100 - 100*float64(names.Totals.Anthropic+tokens.Count(described))/float64(whole.Totals.Anthropic)
	if t.Logf("names: %.1f%% saved", saved); saved < 85 || !strings.Contains(described, "properties") {
		t.Errorf("described %s", described)
	}
}

func residentKilobytes(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	kilobytes, _ := strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]))
	return kilobytes
}

// strain makes calls 64 at a time, kills a server midway and the gateway at the end, and returns its memory early and late.
func strain(t testing.TB, calls int) (early, late int) {
	t.Helper()
	journal := filepath.Join(t.TempDir(), "journal")
	dump := syntheticDump(t, t.TempDir(), 1)
	cmd := gatewayOf(t, "", map[string][]string{"a": {"fixture", "-faults=quiet", "-journal", journal, dump}, "b": {"fixture", dump}})
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	call := func(id int) {
		fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"%c__get_record_0","arguments":{"size":20}}}`+"\n", id, 'a'+id%2)
	}
	replies, sent, lastFailed := make([]int, calls+64), 0, -1
	for ; sent < 64; sent++ {
		call(sent)
	}
	lines := bufio.NewScanner(stdout)
	// The calls go on until all the first ones have their replies, so that some are open at the kill.
	answered := 0
	for owed := calls; owed > 0 && lines.Scan(); {
		id := int(gjson.GetBytes(lines.Bytes(), "id").Int())
		if replies[id]++; id < calls {
			owed--
		}
		if gjson.GetBytes(lines.Bytes(), "error").Exists() {
			if lastFailed = id; id%2 == 1 {
				t.Fatalf("the server that was not killed failed: %s", lines.Bytes())
			}
		}
		switch answered++; answered {
		case calls / 4:
			early = residentKilobytes(cmd.Process.Pid)
		case calls / 2:
			started, _ := os.ReadFile(journal)
			alive, _ := survivors(string(started))
			pid, _ := strconv.Atoi(alive[0])
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		if sent < len(replies) {
			call(sent)
			sent++
		}
	}
	late = residentKilobytes(cmd.Process.Pid)
	_ = cmd.Process.Kill()
	rest, _ := io.ReadAll(stdout)
	answered += strings.Count(string(rest), "\n")
	if slices.Min(replies[:calls]) != 1 || slices.Max(replies) != 1 || lastFailed > calls*3/4 {
		t.Errorf("a call has %d replies and one has %d; the last that failed is %d", slices.Min(replies[:calls]), slices.Max(replies), lastFailed)
	}
	audit := func(args ...string) []byte {
		check := command(t, append([]string{"audit"}, args...)...)
		check.Dir, check.Env = cmd.Dir, cmd.Env
		output, err := check.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return output
	}
	audit("verify")
	if recorded := strings.Count(string(audit("--event", "tool_call", "--format", "csv")), ",tool_call,"); recorded < answered {
		t.Errorf("%d calls were answered, and %d are in the audit", answered, recorded)
	}
	return early, late
}

func TestGatewayAnswersEachCallOnceAndAuditsIt(t *testing.T) { strain(t, 4000) }

func BenchmarkGatewayUnderStrain(b *testing.B) {
	for b.Loop() {
		early, late := strain(b, 100_000)
		b.ReportMetric(float64(late)/1024, "MB-at-end")
		b.ReportMetric(float64(late)/float64(early), "x-memory-at-25000")
	}
}

func BenchmarkGatewayCall(b *testing.B) {
	dump := syntheticDump(b, b.TempDir(), 20)
	compareCalls(b, dump, gatewayOf(b, "[token_budget]\ndaily_limit = 1_000_000_000\n", map[string][]string{"a": {"fixture", dump}}), 20)
}
