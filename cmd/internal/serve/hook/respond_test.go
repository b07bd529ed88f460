package hook

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/hookevents"
)

const shellRequest = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}`

func TestAPanicOrALateAnswerIsADenial(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	for cause, decide := range map[string]func(context.Context, Request) (Answer, error){
		"internal error, please report it: at [masked]": func(context.Context, Request) (Answer, error) {
			panic("at ghp_" + "Zx81KqLm27VbNw93RtYp46HsDf05GjCa7UeI")
		},
		"is up": func(ctx context.Context, _ Request) (Answer, error) {
			<-ctx.Done()
			return Answer{}, nil
		},
	} {
		var stdout, stderr strings.Builder
		recorded := make(chan string, 1)
		record := func(_ context.Context, _ Request, reason string) {
			recorded <- reason
			panic("the audit fails too")
		}
		responder := Responder{Client: "codex", Deadline: time.Second, Decide: decide, Record: record}
		code := responder.Respond(t.Context(), strings.NewReader(shellRequest), &stdout, &stderr)
		if got := stdout.String(); code != 0 || !strings.Contains(got, `"deny"`) || !strings.Contains(got, cause) || len(recorded) != 1 {
			t.Errorf("%s: exit code %d, %d recorded, and %s", cause, code, len(recorded), got)
		}
	}
}

type faultyWriter struct{}

func (faultyWriter) Write([]byte) (int, error) { panic("at the very end") }

func TestAPanicWhileAnsweringBlocks(t *testing.T) {
	var stderr strings.Builder
	code := Responder{Client: "cursor", Deadline: time.Minute}.Respond(t.Context(), strings.NewReader("{}"), faultyWriter{}, &stderr)
	if code != ExitBlocks || !strings.Contains(stderr.String(), "internal error") {
		t.Errorf("exit code %d, and %s", code, stderr.String())
	}
}

func TestEveryInstalledEventIsUnderstood(t *testing.T) {
	for _, client := range hookevents.Clients {
		for _, event := range client.Events {
			if moments[event.Name] == OtherMoment || protocols[client.ID] == nil {
				t.Errorf("%s: %s would get no answer", client.ID, event.Name)
			}
		}
	}
}

func FuzzADenialReachesEveryClient(f *testing.F) {
	for _, seed := range []string{
		shellRequest, "\xff\xfe{\x00", `{"toolName":"a-b","toolArgs":"{"}`, `{"cursor_version":1,"hook_event_name":"beforeReadFile"}`,
		`{"hook_event_name":"PostToolUse","tool_name":"mcp__a","mcp_server":{"name":"abc"},"tool_input":null,"tool_response":1e999}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, client := range hookevents.IDs() {
			m, _ := readMessage(data)
			r, _ := requestOf(m, client)
			text := string(reply(m, r, Answer{Verdict: Deny, Reason: "the reason"}))
			if r.Moment != OtherMoment && !strings.Contains(text, "the reason") {
				t.Errorf("%s is not told: %s", client, text)
			}
			for line := range strings.Lines(text) {
				if !json.Valid([]byte(line)) {
					t.Errorf("%s gets %q", client, line)
				}
			}
		}
	})
}
