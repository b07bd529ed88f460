package capture_test

import (
	"fmt"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
)

func TestACallIsMadeOnlyAsItIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	calls, err := capture.ReadCalls(hometest.Write(t, "calls.yaml", "calls:\n- {tool: a, args: {n: 10, id: '007'}}\n- tool: b"))
	if got := string(jsonio.Encode(calls)); got != `[{"tool":"a","args":{"n":10,"id":"007"}},{"tool":"b","args":{}}]` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	for text, want := range map[string]string{
		"calls: [{tool: a, arg: {n: 1}}]": "/calls/0/arg is an unknown key",
		"calls: [{tool: a, args: [1]}]":   "call 1 of a list is incomplete",
		"calls: [{tool: a}, {args: {}}]":  "call 2 of a list is incomplete",
		"call: [{tool: a}]":               `it needs "calls"`,
	} {
		if _, err := capture.ReadCalls(hometest.Write(t, "calls.yaml", text)); !hometest.Says(err, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestEachStepHasANameOfItsOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"phases: [{name: a}, {name: b, advance: [{tool: log_in}]}]": "",
		"phases: []":                         "no phase",
		"phases: [{name: a}, {name: a}]":     "phase 2",
		"phases: [{advance: []}]":            "phase 1",
		"phases: [{name: a, advance: [{}]}]": "incomplete",
	} {
		if _, err := capture.ReadSteps(hometest.Write(t, "steps.yaml", text)); !hometest.Says(err, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestPhasesAreJoinedInTheOrderOfTheirFile(t *testing.T) {
	t.Chdir(t.TempDir())
	hometest.Write(t, "run/1.json", `{"instructions": "Log in.", "tools": [{"name": "a", "description": "x"}, {"name": "b"}, {}]}`)
	hometest.Write(t, "run/2.json",
		`{"instructions": "Log in.", "tools": [{"name": "b", "title": "B"}, {"description": "x", "name": "a"}]}`)
	source, phases, err := capture.ReadPhases(hometest.Write(t, "run/shop.yaml", "phases: {start: 1.json, inside: 2.json}"))
	if err != nil {
		t.Fatal(err)
	}
	union, phasesOfTools := capture.Union(phases)
	got := fmt.Sprintln(source.Name, len(union.Tools), phasesOfTools, union.Instructions)
	if want := "shop 3 [[start inside] [start] [inside]] Log in.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, _, err := capture.ReadPhases(hometest.Write(t, "run/shop.yaml", "phases: {late: 3.json}")); !hometest.Says(err, `phase "late"`) {
		t.Errorf("an absent dump gives %v", err)
	}
}
