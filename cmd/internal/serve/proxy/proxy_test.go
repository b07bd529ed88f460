package proxy

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

func callWith(params string) wire.Message {
	return wire.Message{ID: []byte("1"), Method: wire.MethodCallTool, Params: []byte(params)}
}

// The proxy has no server here, so a call that got through would panic.
func TestAHiddenToolCannotBeCalledInAnySpelling(t *testing.T) {
	for params, want := range map[string]string{
		`{"name":"delete_all"}`:               "Unknown tool",
		`{"Name":"delete_all"}`:               "Unknown tool",
		`{"name":"d\u0065lete_all"}`:          "Unknown tool",
		`{"name":"delete_all","name":"read"}`: "name its tool once",
		`{"name":"read","NAME":"delete_all"}`: "name its tool once",
		`{"name":["delete_all"]}`:             "name its tool once",
		`{}`:                                  "name its tool once",
	} {
		var replies []wire.Message
		p := &Proxy{Link: &wire.Link{}, shape: trim.Shape{Deny: []string{"delete_*"}}, mask: strings.Clone}
		p.Log, p.send = hclog.NewNullLogger(), func(reply wire.Message) { replies = append(replies, reply) }
		p.Handle(wire.Message{Method: wire.MethodCallTool, Params: []byte(params)}) // without an id, it is dropped
		if p.Handle(callWith(params)); len(replies) != 1 || !strings.Contains(string(replies[0].Error), want) {
			t.Errorf("%s got %s, want %q", params, replies, want)
		}
	}
}

func TestOnlyAJudgedToolPassesWithoutAReview(t *testing.T) {
	cleared, call := &clearance{listed: map[string]bool{"read": true}}, callWith("{}")
	var outdated *clearance
	switch {
	case !cleared.covers(call, "read"):
		t.Error("a judged tool must wait")
	case cleared.covers(call, "new"):
		t.Error("a tool that was not listed passes")
	case cleared.covers(wire.Message{Method: wire.MethodListTools}, ""):
		t.Error("a list is not read anew")
	case outdated.covers(call, "read"):
		t.Error("a call passes after the lists have changed")
	}
}

func TestAWaitingRequestIsWithdrawnOnce(t *testing.T) {
	isStopped := false
	g := &guard{queue: []*waiting{{request: callWith("{}"), stopReview: func() { isStopped = true }}}}
	if g.withdraw(nil) || g.withdraw([]byte(`"1"`)) {
		t.Error("another id withdraws it")
	}
	if !g.withdraw([]byte("1.0")) || !isStopped || g.withdraw([]byte("1")) {
		t.Error("its own id does not withdraw it exactly once")
	}
}
