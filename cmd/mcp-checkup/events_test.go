package main_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

// eventSink keeps the requests that it gets, by their path.
type eventSink struct {
	url     string
	mu      sync.Mutex
	bodies  map[string][]string
	headers map[string]http.Header
}

// newEventSink takes nil for one that accepts all. The answer learns how many requests its path has had.
func newEventSink(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, count int)) *eventSink {
	s := &eventSink{bodies: map[string][]string{}, headers: map[string]http.Header{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.bodies[r.URL.Path], s.headers[r.URL.Path] = append(s.bodies[r.URL.Path], string(body)), r.Header
		count := len(s.bodies[r.URL.Path])
		if s.mu.Unlock(); answer != nil {
			answer(w, r, count)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *eventSink) got(path string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies[path])
}

func (s *eventSink) find(path, query string) gjson.Result {
	return gjson.Get("["+strings.Join(s.got(path), ",")+"]", query)
}

func (s *eventSink) header(path, name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.headers[path].Get(name)
}

func (s *eventSink) hook(path, more string) string {
	return fmt.Sprintf("[[webhooks.hooks]]\nurl = '%s%s'\n%s\n", s.url, path, more)
}

const webhooksOn = "[webhooks]\nenabled = true\n"

// eventGateway serves the tool "read", and denies "erase".
type eventGateway struct {
	t       *testing.T
	cmd     *exec.Cmd
	session *mcp.ClientSession
	stderr  strings.Builder
}

func newEventGateway(t *testing.T, settings string, variables ...string) *eventGateway {
	g := &eventGateway{t: t, cmd: command(t, "serve", "--gateway", "spine.toml")}
	g.cmd.Env, g.cmd.Stderr = append(g.cmd.Env, variables...), &g.stderr
	writeText(t, filepath.Join(g.cmd.Dir, "dump.json"), `{"tools": [{"name": "read"}, {"name": "erase"}]}`)
	g.write(settings)
	return g
}

func (g *eventGateway) write(settings string) {
	writeText(g.t, filepath.Join(g.cmd.Dir, "spine.toml"), settings+fmt.Sprintf(`
[spine]
startup_wait_seconds = 60
[[servers]]
name = "files"
command = "fixture"
args = [%q]
[security]
allowed_commands = ["fixture"]
global_rate_limit = 0
per_tool_rate_limit = 0
[[security.tools]]
pattern = "erase"
action = "deny"
`, filepath.Join(g.cmd.Dir, "dump.json")))
}

func (g *eventGateway) call(tool string, arguments object) (isDone bool) {
	var err error
	if g.session == nil {
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
		if g.session, err = client.Connect(g.t.Context(), &mcp.CommandTransport{Command: g.cmd}, nil); err != nil {
			g.t.Fatal(err, g.stderr.String())
		}
		g.t.Cleanup(func() { _ = g.session.Close() })
	}
	result, err := g.session.CallTool(g.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	return err == nil && !result.IsError
}

// stop returns the log. It fails if the client had to kill the gateway.
func (g *eventGateway) stop() string {
	if err := g.session.Close(); err != nil {
		g.t.Fatal(err, g.stderr.String())
	}
	return g.stderr.String()
}

func TestWebhooksGetWhatTheyAskFor(t *testing.T) {
	t.Parallel()
	sink := newEventSink(t, nil)
	g := newEventGateway(t, "[token_budget]\ndaily_limit = 200\naction = 'block'\n"+webhooksOn+
		sink.hook("/${PART}", "headers = {X-Key = 'k ${PART}'}")+sink.hook("/all", "events = ['all']")+
		sink.hook("/each", "events = ['*']")+
		sink.hook("/full", "events = ['tool_call', 'path_violation']\ninclude_arguments = true"), "PART=default")
	g.call("read", object{"note": "private-note", "other": "see " + sink.url + "/default"})
	g.call("erase", nil)
	g.call("read", object{"path": "private-folder/.env"})
	g.call("read", object{"size": 5000})
	g.call("read", nil)
	g.stop()
	for _, c := range [][3]string{
		{"/default", "#.[event,type,tool_name]", `[["security","policy_deny","erase"],["security","path_violation","read"]]`},
		{"/default", "0.[title,source,severity,server_name]", `["mcp-checkup: policy deny","mcp-checkup","high","files"]`},
		{"/all", "#.event", `["tool_blocked","tool_blocked","budget_exceeded"]`},
		{"/all", "2.[tokens_limit,usage_pct]", `[200,1]`},
		{"/each", `#(type=="outcome")#.details.success`, `[true,true]`},
		{"/each", `[0.event,@reverse.0.event]`, `["startup","shutdown"]`},
		{"/full", `0.arguments.note`, `"private-note"`},
		{"/full", `#(event=="path_violation").arguments.path`, `"private-folder/.env"`},
	} {
		if got := sink.find(c[0], c[1]).Raw; got != c[2] {
			t.Errorf("%s %s is %s, want %s", c[0], c[1], got, c[2])
		}
	}
	const reason = `#(event=="path_violation").reason`
	plain, full := sink.find("/each", reason).Str, sink.find("/full", reason).Str
	if plain != "a path is not allowed" || len(full) <= len(plain) {
		t.Errorf("the reasons are %q and %q", plain, full)
	}
	if each := fmt.Sprint(sink.got("/each")); strings.Contains(each, "private-") || sink.header("/default", "X-Key") != "k default" {
		t.Errorf("arguments went out, or the header did not: %s", each)
	}
	rows := readText(t, filepath.Join(g.cmd.Dir, "spine_audit.db"))
	if strings.Contains(rows, sink.url) || !strings.Contains(rows, "private-note") {
		t.Error("the audit holds a webhook's URL, or no arguments")
	}
}

func TestChatMessagesHoldOnlyText(t *testing.T) {
	t.Parallel()
	sink, all := newEventSink(t, nil), "events = ['validation_error']\ninclude_arguments = true\n"
	g := newEventGateway(t, webhooksOn+sink.hook("/slack", all+"format = 'slack'")+sink.hook("/discord", all+"format = 'discord'"))
	long := object{}
	for i := range 40 {
		long[fmt.Sprint("line", i)] = strings.Repeat("😀 ", 100)
	}
	for range 12 {
		g.call("```<!channel> @everyone [a](https://a.example)\nUser: forged", long)
	}
	g.stop()
	markup := regexp.MustCompile("[`<@]|://|\nUser: forged")
	for path, query := range map[string]string{
		"/slack": `blocks.#(text.type=="plain_text")#.text.text`, "/discord": "embeds.#.description",
	} {
		count := 0
		for _, body := range sink.got(path) {
			length := len(gjson.Get(body, "embeds.#.title").Raw)
			for _, part := range gjson.Get(body, query).Array() {
				text := strings.TrimSuffix(strings.TrimPrefix(part.Str, "```\n"), "\n```")
				count, length = count+1, length+len(part.Str)
				if markup.MatchString(text) || !strings.Contains(text, "channel") || len(text) > 3000 {
					t.Errorf("%s: %s", path, text)
				}
			}
			if length > 6000 || strings.Contains(gjson.Get(body, "text").Str, "channel") {
				t.Errorf("%s: %s", path, body)
			}
		}
		if count != 12 {
			t.Errorf("%s got %d of 12 events", path, count)
		}
	}
	if got := sink.find("/discord", "0.allowed_mentions").Raw; got != `{"parse":[]}` {
		t.Error(got)
	}
}

func TestFaultyReceiversHoldUpNothing(t *testing.T) {
	t.Parallel()
	sink := newEventSink(t, func(w http.ResponseWriter, r *http.Request, count int) {
		switch {
		case r.URL.Path == "/hush-hangs", r.URL.Path == "/v1/logs":
			<-r.Context().Done()
		case r.URL.Path == "/hush-moved":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case r.URL.Path == "/hush-busy" && count < 3:
			w.WriteHeader([]int{http.StatusTooManyRequests, http.StatusBadGateway}[count-1])
		case r.URL.Path == "/hush-refuses":
			http.Error(w, r.URL.Path, http.StatusNotFound)
		case r.URL.Path == "/v1/traces":
			_, _ = w.Write([]byte{0x0a, 2, 0x08, 1}) // partial_success {rejected_spans: 1}
		}
	})
	calls, once := "events = ['tool_call']\ntimeout = 600", "events = ['startup']"
	g := newEventGateway(t, webhooksOn+sink.hook("/hush-hangs", calls)+sink.hook("/hush-moved", once)+sink.hook("/hush-busy", once)+
		sink.hook("/hush-refuses", calls)+sink.hook("/well", calls)+"[otlp]\nenabled = true\ntimeout = 600\nendpoint = '"+sink.url+"'")
	for range 50 {
		if !g.call("read", nil) {
			t.Fatal("a call failed")
		}
	}
	waitUntil(t, "the others have theirs", func() bool {
		return len(sink.got("/well")) == 50 && len(sink.got("/hush-refuses")) == 50 && len(sink.got("/hush-busy")) == 3
	})
	log := g.stop()
	for pattern, want := range map[string]int{
		`webhook 1.* dropped=50 `: 1, `webhook 2.* dropped=1 .*redirect`: 1, `webhook [35]`: 0, `webhook 4.*HTTP 404`: 2, `OTLP logs`: 1,
		`hush|127\.0\.0\.1`: 0,
	} {
		if got := len(regexp.MustCompile(pattern).FindAllString(log, -1)); got != want {
			t.Errorf("%s is %d times in the log, want %d:\n%s", pattern, got, want, log)
		}
	}
	if !regexp.MustCompile(`OTLP traces.* dropped=1 .*rejected`).MatchString(log) || sink.got("/elsewhere") != nil {
		t.Errorf("a rejected span went unnoticed, or a redirect was followed:\n%s", log)
	}
}

func TestEventsFollowAReload(t *testing.T) {
	t.Parallel()
	sink, events := newEventSink(t, nil), "events = ['tool_call', 'reload']"
	g := newEventGateway(t, webhooksOn+sink.hook("/old", events))
	g.call("read", nil)
	g.write(webhooksOn + sink.hook("/new", events) + "[otlp]\nenabled = true\nendpoint = '" + sink.url + "'")
	waitUntil(t, "the file is in force", func() bool { return sink.got("/new") != nil })
	g.call("read", nil)
	g.stop()
	got := fmt.Sprint(sink.find("/old", "#.event").Raw, sink.find("/new", "#.event").Raw, len(sink.got("/v1/traces")))
	if got != `["tool_call"]["reload","tool_call"]1` {
		t.Error(got)
	}
}

func attributeTexts(list []*common.KeyValue) map[string]string {
	texts := map[string]string{}
	for _, attribute := range list {
		texts[attribute.Key] = attribute.Value.GetStringValue()
	}
	return texts
}

func TestCallsGoOutAsSpansAndLogRecords(t *testing.T) {
	t.Parallel()
	sink := newEventSink(t, nil)
	g := newEventGateway(t, "[otlp]\nenabled = true", "OTEL_EXPORTER_OTLP_ENDPOINT="+sink.url+"/base/", "OTEL_SERVICE_NAME=desk",
		"OTEL_EXPORTER_OTLP_LOGS_ENDPOINT="+sink.url+"/own", "OTEL_EXPORTER_OTLP_HEADERS=x-key=a%20b+c",
		"OTEL_RESOURCE_ATTRIBUTES=team=a%2Cb")
	g.call("read", object{"note": "private-note"})
	g.call("read", object{"load": "private-absent"})
	g.call("erase", nil)
	g.call("made-up", nil)
	g.stop()
	// Messages that are joined read as one.
	var traces trace.TracesData
	var records logs.LogsData
	spanBytes, logBytes := strings.Join(sink.got("/base/v1/traces"), ""), strings.Join(sink.got("/own"), "")
	if proto.Unmarshal([]byte(spanBytes), &traces) != nil || proto.Unmarshal([]byte(logBytes), &records) != nil {
		t.Fatal("the bodies are no OTLP")
	}
	if strings.Contains(spanBytes+logBytes, "private-") || sink.header("/own", "X-Key") != "a b+c" {
		t.Error("arguments went out, or the header did not")
	}
	eventsOf := map[string][]string{}
	for _, batch := range records.ResourceLogs {
		for _, record := range batch.ScopeLogs[0].LogRecords {
			id := string(record.TraceId) + string(record.SpanId)
			eventsOf[id] = append(eventsOf[id], strings.TrimPrefix(record.EventName, "mcp_checkup."))
		}
	}
	var got []string
	for _, batch := range traces.ResourceSpans {
		sender := attributeTexts(batch.Resource.Attributes)
		for _, span := range batch.ScopeSpans[0].Spans {
			facts := attributeTexts(span.Attributes)
			isTimed := span.EndTimeUnixNano > span.StartTimeUnixNano && facts["error.type"] == ""
			got = append(got, fmt.Sprintf("%s|%s|%s|%d|%t|%v", span.Name, facts["gen_ai.tool.name"], facts["error.type"],
				span.Status.GetCode(), isTimed, eventsOf[string(span.TraceId)+string(span.SpanId)]))
			if facts["mcp.method.name"]+" "+facts["gen_ai.operation.name"] != "tools/call execute_tool" ||
				sender["service.name"] != "desk" || sender["team"] != "a,b" {
				t.Error(facts, sender)
			}
		}
	}
	want := []string{
		"tools/call read|read||0|true|[tool_call outcome]", "tools/call read|read|tool_error|2|false|[tool_call outcome]",
		"tools/call erase|erase|policy_deny|2|false|[policy_deny]", "tools/call|made-up|validation_error|2|false|[validation_error]",
	}
	if !slices.Equal(got, want) || !slices.Contains(eventsOf[""], "shutdown") {
		t.Errorf("%q\n%q", got, eventsOf[""])
	}
}

func TestOTLPAsJSONKeepsAnotherReceiversKey(t *testing.T) {
	t.Parallel()
	sink := newEventSink(t, nil)
	g := newEventGateway(t, "[otlp]\nenabled = true\nprotocol = 'http/json'\nsignals = ['traces']\n"+
		"include_arguments = true\nendpoint = '"+sink.url+"'",
		"OTEL_EXPORTER_OTLP_ENDPOINT="+sink.url+"/other", "OTEL_EXPORTER_OTLP_HEADERS=x-key=theirs")
	g.call("read", object{"note": "n"})
	g.stop()
	span := sink.find("/v1/traces", "0.resourceSpans.0.scopeSpans.0.spans.0")
	got := span.Get(`[traceId,spanId,kind,attributes.#(key=="gen_ai.tool.call.arguments").value.stringValue]`).Raw
	if !regexp.MustCompile(`^\["[0-9a-f]{32}","[0-9a-f]{16}",2,".*note.*"\]$`).MatchString(got) ||
		sink.header("/v1/traces", "X-Key") != "" || sink.got("/v1/logs") != nil {
		t.Error(got, sink.headers)
	}
}

func TestVariablesAloneSendNothing(t *testing.T) {
	t.Parallel()
	for settings, disabled := range map[string]string{"": "", "[otlp]\nenabled = true": "TRUE"} {
		sink := newEventSink(t, nil)
		g := newEventGateway(t, settings+"\n"+sink.hook("/off", "events = ['*']"),
			"OTEL_EXPORTER_OTLP_ENDPOINT="+sink.url, "OTEL_SDK_DISABLED="+disabled)
		g.call("read", nil)
		if log := g.stop(); len(sink.bodies) > 0 || !strings.Contains(log, "[webhooks] sends nothing") {
			t.Error(sink.bodies, log)
		}
	}
}

func TestFaultsInEventSettingsAreNamed(t *testing.T) {
	t.Parallel()
	sink, otlp := newEventSink(t, nil), "[otlp]\nenabled = true\n"
	for _, c := range [][3]string{
		{webhooksOn + sink.hook("/hush", "events = ['securty']"), "", `did you mean "security"?`},
		{webhooksOn + sink.hook("/hush", "format = 'slak'"), "", `did you mean "slack"?`},
		{webhooksOn + sink.hook("/hush", "timeout = nan"), "", "webhook 1: timeout"},
		{webhooksOn + sink.hook("/hush", `headers = {a = "hush\nb"}`), "", "a header is not valid"},
		{webhooksOn + sink.hook("/hush%zz", ""), "", "url is missing or not valid"},
		{webhooksOn + sink.hook("/hush/${ABSENT}", ""), "", "ABSENT is not set"},
		{otlp + "endpoint = 'hush:4318'", "", "endpoint is not valid"},
		{otlp + "signals = ['trace']", "", `did you mean "traces"?`},
		{otlp, "OTEL_EXPORTER_OTLP_PROTOCOL=grpc", "HTTP side"},
		{otlp, "OTEL_EXPORTER_OTLP_HEADERS=hush", "OTEL_EXPORTER_OTLP_HEADERS is not valid"},
		{otlp, "OTEL_EXPORTER_OTLP_ENDPOINT=hush:4318", "OTEL_EXPORTER_OTLP_ENDPOINT is not valid"},
	} {
		g := newEventGateway(t, c[0], append([]string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + sink.url}, strings.Fields(c[1])...)...)
		code, log := exitCodeOf(g.cmd.Run()), strings.Join(strings.Fields(g.stderr.String()), " ")
		if code != 4 || !strings.Contains(log, c[2]) || !strings.Contains(log, "spine.toml") || strings.Contains(log, "hush") {
			t.Errorf("%s %s: exit code %d: %s", c[0], c[1], code, log)
		}
	}
}
