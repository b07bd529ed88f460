package usage_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// files have paths in a home, in which the clients' folders are claude, codex and gemini.
type files map[string]string

const (
	inClaude = "claude/projects/p/a.jsonl"
	inCodex  = "codex/sessions/2026/01/01/rollout-a.jsonl"
	inGemini = "gemini/tmp/p/chats/session-a.jsonl"

	claudeAnswer = `{"type":"assistant","cwd":"/shop/web","message":{"content":[{"type":"text","text":"Hi"}]}}` + "\n"
	longAgo      = `{"type":"user","timestamp":"2020-01-01T00:00:00Z","message":{"content":"hi"}}` + "\n"
)

// A record without a time has that of the one before, or of its file.
func claudeCall(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%[1]q,"content":"one two three"}]}}
`, id, tool, input)
}

func claudeOffer(names ...string) string {
	return fmt.Sprintf(`{"type":"attachment","attachment":{"type":"deferred_tools_delta","addedNames":%s}}`+"\n", jsonio.Encode(names))
}

func typed(command string) string {
	return `{"type":"user","uuid":"u` + command + `","message":{"content":"<command-name>/` + command + `</command-name>"}}` + "\n"
}

func codexCall(id, server, tool string) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","id":%q,"server":%q,"tool":%q,`+
		`"result":{"content":[{"type":"text","text":"one two"},{"type":"image","data":"AAAA"}]}}}}`+"\n", id, server, tool)
}

func geminiCall(id, name string) string {
	return fmt.Sprintf(`{"id":"m","type":"gemini","toolCalls":[{"id":%q,"name":%q}]}`+"\n", id, name)
}

func (f files) read(t *testing.T, databases ...usage.Database) *usage.History {
	t.Helper()
	home := t.TempDir()
	for path, text := range f {
		write(t, filepath.Join(home, path), text)
	}
	return readHome(t, home, databases...)
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readHome(t testing.TB, home string, databases ...usage.Database) *usage.History {
	places := usage.Locate(func(name string) string { return filepath.Join(home, strings.Trim(name, "{}")) })
	places.Databases = databases
	return usage.Read(t.Context(), places, time.Now().Add(-usage.DefaultPeriod))
}

// server is loaded by all three clients.
func server(name string, tools ...string) usage.Server {
	s := usage.Server{Server: &sdk.Server{Name: name, Status: sdk.StatusOK, Config: sdk.Config{Names: []string{name}}}}
	for _, client := range []string{"claude-code", "codex", "gemini-cli"} {
		s.Uses = append(s.Uses, discover.Use{Client: client, Name: name})
	}
	for _, tool := range tools {
		s.Tools = append(s.Tools, sdk.Tool{Name: tool})
	}
	return s
}

func with(s usage.Server, change func(*usage.Server)) usage.Server {
	change(&s)
	return s
}

func behindGateway(name string, tools ...string) usage.Server {
	s := server(name, tools...)
	s.Gateway, s.Config.Behind = "gw", sdk.BehindGateway
	s.Uses = slices.Concat(server("gw").Uses, []discover.Use{{Client: "claude-desktop", Name: "gw"}})
	return s
}

// calls gives those of each server and then of its tools, with ? for unknown.
func calls(h *usage.History, servers ...usage.Server) string {
	h.Join(servers, nil).Annotate()
	count := func(u *sdk.Usage) string {
		if u == nil {
			return "?"
		}
		return fmt.Sprint(u.Calls)
	}
	var all []string
	for _, s := range servers {
		text := count(s.Usage) + ":"
		for _, tool := range s.Tools {
			text += count(tool.Usage)
		}
		all = append(all, text)
	}
	return strings.Join(all, " ")
}

func TestCallsReachTheirTools(t *testing.T) {
	var packed bytes.Buffer
	packer, _ := zstd.NewWriter(&packed)
	_, _ = packer.Write([]byte(codexCall("1", "s", "a") + codexCall("2", "s", "b")))
	packer.Close()
	long, a := strings.Repeat("very_", 14)+"long", claudeCall("1", "mcp__s__a", "{}")
	shortened := fmt.Sprintf("mcp__gw__one__very_very_%.3x", sha256.Sum256([]byte("one__"+long)))
	one := func() []usage.Server { return []usage.Server{server("s", "a", "b")} }
	changed := func(change func(*usage.Server)) []usage.Server { return []usage.Server{with(one()[0], change)} }
	inFolder := func(folder string) []usage.Server {
		return changed(func(s *usage.Server) { s.Reach.Folders = []string{folder} })
	}
	for name, c := range map[string]struct {
		files   files
		servers []usage.Server
		want    string
	}{
		"no history":         {nil, one(), "?:??"},
		"no answer":          {files{inClaude: typed("clear")}, one(), "?:??"},
		"only unknown shape": {files{inClaude: `{"type":"assistant","parts":[]}` + "\n[1]", inCodex: "{}"}, one(), "?:??"},
		"too old":            {files{inClaude: longAgo + a}, one(), "?:??"},
		"a part is unread":   {files{inCodex: codexCall("1", "s", "a"), inCodex + ".zst": "plain"}, one(), "1:1?"},
		"repeats and forks":  {files{inClaude: a + a, "claude/projects/p/b.jsonl": a}, one(), "1:10"},
		"an id used again":   {files{inClaude: a + claudeCall("1", "mcp__s__b", "{}")}, one(), "2:11"},
		"BOM and CRLF":       {files{inClaude: "\uFEFF" + strings.ReplaceAll(a, "\n", "\r\n")}, one(), "1:10"},
		"a huge line": {
			files{inClaude: claudeCall("1", "mcp__s__a", `{"x":"`+strings.Repeat(`é\u00e9\"\\a`, 1<<20)+`"}`)}, one(), "1:10",
		},
		"archived and packed": {
			files{inCodex: codexCall("1", "s", "a"), "codex/archived_sessions/rollout-a.jsonl.zst": packed.String()}, one(), "2:11",
		},
		"Codex's older event, and an interrupted call": {files{inCodex: `
{"type":"response_item","payload":{"type":"function_call","name":"mcp__s__a","call_id":"1"}}
{"type":"event_msg","payload":{"type":"mcp_tool_call_end","call_id":"1","invocation":{"server":"s","tool":"a"},"result":{"Ok":{}}}}
{"type":"response_item","payload":{"type":"function_call","namespace":"mcp__s","name":"b","call_id":"2"}}`}, one(), "2:11"},
		"Gemini's older file": {
			files{"gemini/tmp/p/chats/session-a.json": "{\n\"sessionId\": \"1\",\n\"messages\": [\n" + geminiCall("1", "mcp_s_b") + "]}"},
			one(), "1:01",
		},
		"Gemini's short name": {
			files{inGemini: geminiCall("1", ("mcp_s_" + long)[:30]+"..."+long[len(long)-30:])},
			[]usage.Server{server("s", "a", long)}, "1:01",
		},
		"a tool gained since":  {files{inClaude: claudeOffer("mcp__s__a") + claudeAnswer}, one(), "0:0?"},
		"a server added since": {files{inClaude: claudeOffer("WebFetch") + claudeAnswer}, one(), "?:??"},
		"a tool loaded at once": {
			files{inClaude: claudeOffer("mcp__s__a") + `{"type":"api-request-shape","shape":{"tools":[{"name":"mcp__s__b"}]}}` + "\n" + a},
			one(), "1:10",
		},
		"filtered": {
			files{inClaude: a}, changed(func(s *usage.Server) { s.Tools[1].FilteredBy = []string{"claude-code"} }), "1:1?",
		},
		"in another client only": {files{inClaude: a}, changed(func(s *usage.Server) { s.Uses = s.Uses[1:] }), "1:1?"},
		"called in another client": {
			files{inClaude: a, inGemini: geminiCall("1", "glob")}, changed(func(s *usage.Server) { s.Uses = s.Uses[1:] }), "1:10",
		},
		"broken":             {files{inClaude: claudeAnswer}, changed(func(s *usage.Server) { s.Status = sdk.StatusFailed }), "?:??"},
		"a subagent's own":   {files{inClaude: claudeAnswer}, changed(func(s *usage.Server) { s.Uses[0].Subagent = "x" }), "?:??"},
		"in its project":     {files{inClaude: claudeAnswer}, inFolder("/shop"), "0:00"},
		"in another project": {files{inClaude: claudeAnswer}, inFolder("/sho"), "?:??"},
		"prompts and resources": {
			files{inClaude: typed("mcp__s__p") + typed("s:p (MCP)") + claudeCall("1", "ReadMcpResourceTool", `{"server":"s"}`)},
			one(), "3:00",
		},
		"odd names": {
			files{inClaude: claudeCall("1", "mcp__a__b__c", "{}") + claudeCall("2", "mcp__plugin_kit_my_db__get_x", "{}")},
			[]usage.Server{server("a", "c"), server("a__b", "c"), server("plugin:kit:my db", "get.x")}, "0:0 1:1 1:1",
		},
		"a tool with the separator": {
			files{inClaude: claudeCall("1", "mcp__a__b__c", "{}")}, []usage.Server{server("a", "b__c"), server("a__b", "d")}, "1:1 0:0",
		},
		"dispatched by a proxy": {
			files{inClaude: claudeCall("1", "mcp__s__call_tool", `{"name":"b"}`)},
			changed(func(s *usage.Server) { s.Config.Behind = sdk.BehindProxy }), "1:01",
		},
		"a server's own call_tool": {
			files{inClaude: claudeCall("1", "mcp__s__call_tool", `{"name":"b"}`)}, []usage.Server{server("s", "call_tool", "b")}, "1:10",
		},
		"through a gateway": {
			files{inClaude: claudeCall("1", "mcp__gw__two__a", "{}") + claudeCall("2", "mcp__gw__call_tool", `{"name":"b"}`) +
				claudeCall("3", shortened, "{}")},
			[]usage.Server{behindGateway("one", "a", "b", long), behindGateway("two", "a"), behindGateway("three", "c")}, "2:011 1:1 0:0",
		},
		"a gateway's alias": {files{inCodex: codexCall("1", "gw", "nick")}, []usage.Server{
			behindGateway("one", "a"),
			with(behindGateway("two", "b"), func(s *usage.Server) {
				s.ShownAs = func(_, _ string) []string { return []string{"nick"} }
			}),
		}, "0:0 1:1"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := calls(c.files.read(t), c.servers...); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestSummaryHoldsCountsAndNoText(t *testing.T) {
	history := files{
		inClaude: claudeAnswer + claudeCall("1", "mcp__s__a", `{"q":"private"}`) + typed("private") + `{"type":"assist` + "\n" +
			`{"type":"novel"}` + "\n" + claudeCall("2", "Skill", `{"skill":"some private words"}`) +
			claudeCall("3", "Skill", `{"skill":"tidy"}`),
		"claude/projects/p/a/subagents/agent-1.jsonl": `{"type":"mode"}` + "\n" + claudeCall("4", "mcp__gone__x", "{}"),
		inCodex: codexCall("1", "s", "a"),
	}.read(t)
	summary := history.Join([]usage.Server{server("s")}, nil).Summarize(nil)
	var rows []string
	for _, row := range slices.Concat(summary.Servers, summary.Skills) {
		rows = append(rows, fmt.Sprint(row.Loaded, row.Calls, row.ResultTokens, row.IsConfigured))
	}
	want := []string{"{gone claude-code} 1 3 false", "{s claude-code} 1 3 true", "{s codex} 1 2 true", "{tidy claude-code} 1 3 false"}
	if !slices.Equal(rows, want) || summary.TornRecords != 1 || summary.UnknownRecords != 1 {
		t.Errorf("got %q, %d torn and %d unknown", rows, summary.TornRecords, summary.UnknownRecords)
	}
	if text := jsonio.Encode(summary); bytes.Contains(text, []byte("private")) {
		t.Errorf("%s", text)
	}
}

func TestACallInBothTheAuditAndATranscriptCountsOnce(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "APPDATA"} {
		t.Setenv(variable, t.TempDir())
	}
	path := filepath.Join(t.TempDir(), "audit.db")
	log, err := audit.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := audit.ToolList("2", []audit.Offered{{Server: "one", Tool: "b"}, {Server: "one", Tool: "c"}})
	listed.Client = "claude-ai"
	if err = log.Record(listed,
		audit.Event{Type: audit.ToolCall, Session: "1", Client: "claude-code", Server: "one", Tool: "a", Call: "1"},
		audit.Event{Type: audit.ToolCall, Session: "1", Client: "claude-code", Server: "one", Tool: "a", Call: "2"},
		audit.Event{Type: audit.PolicyDeny, Session: "2", Client: "claude-ai", Server: "one", Tool: "b", Call: "3"},
	); err != nil {
		t.Fatal(err)
	}
	log.Close()
	transcript := files{inClaude: claudeCall("1", "mcp__gw__a", "{}") + claudeCall("2", "mcp__gw__b", "{}")}
	for want, history := range map[string]*usage.History{
		"4:220 0:0": transcript.read(t, usage.Database{Path: path}),
		"3:210 ?:?": files{}.read(t, usage.Database{Path: path, HasAllCalls: true}),
		"3:21? ?:?": files{}.read(t, usage.Database{Path: path}),
	} {
		if got := calls(history, behindGateway("one", "a", "b", "c"), behindGateway("two", "d")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
