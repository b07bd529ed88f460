package regohost

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

const header = "# METADATA\n# custom: {id: X1, severity: high, params: {limit: 1}}\npackage x\n\n"

func compile(t *testing.T, module string, data ...Document) *Program {
	t.Helper()
	program, err := Compile(Source{Modules: map[string]string{"x.rego": module}, Data: data})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestWhatACheckReadsDecidesWhenItRuns(t *testing.T) {
	for condition, want := range map[string]string{
		`input.servers[_].config.command == "x"`:        "[] true",
		`input.servers[_].tools[_].name == "x"`:         "[] false",
		`json.marshal(input.servers[_]) == "x"`:         "[] false",
		`input.call.tool == "x"`:                        "[call] true",
		`object.get(input, "call", {}).tool == "x"`:     "[call] true",
		`{ not input.call; input.servers[_].config }`:   "[] true",
		`input.artifacts[_].kind == "x"`:                "[artifacts] true",
		"named\nnamed if input.servers[_].instructions": "[] false",
	} {
		check := compile(t, header+`findings contains {"summary": "x"} if `+condition).Checks[0]
		if got := fmt.Sprint(check.Needs, check.ReadsOnlyConfig); got != want {
			t.Errorf("%s: got %s, want %s", condition, got, want)
		}
	}
}

func TestARunSeesDataAndChangedParameters(t *testing.T) {
	table := Document{Name: "lists/hosts.csv", Content: []byte("Host;Note\na.example;\n")}
	program := compile(t, header+`findings contains [data.params.X1.limit, data.lists.hosts]`, table)
	for params, want := range map[string]string{`{}`: "1", `{"X1": {"limit": 9007199254740993}}`: "9007199254740993"} {
		got, err := program.Run(t.Context(), program.Checks[0].Key, NewInput([]byte("{}")), []byte(params), io.Discard)
		if want = `[[` + want + `,[{"host":"a.example","note":""}]]]`; string(got) != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}

func TestAConftestRuleBecomesACheck(t *testing.T) {
	program := compile(t, "package main\nwarn[{\"msg\": \"m\", \"server\": \"s\", \"own\": 1}] { true }")
	check := program.Checks[0]
	got, err := program.Run(t.Context(), check.Key, NewInput([]byte("{}")), []byte("{}"), io.Discard)
	if check.ID != "main.warn" || check.Severity != "low" || string(got) != `[{"detail":"{\"own\":1}","server":"s","summary":"m"}]` {
		t.Errorf("got %+v, %s and %v", check, got, err)
	}
}

func TestTheInputIsWhatOPAWouldRead(t *testing.T) {
	long := strings.Repeat("]", 2*longestShared)
	document := `{"a": [1.5, null, true, {}, "\"]"], "b": [{"a": "` + long + `"}, {"a": []}, {"a": []}], "\u00e9": "\n"}`
	if got := NewInput([]byte(document)).value; got.Compare(ast.MustParseTerm(document).Value) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestABundleHoldsOnlyTheHelpersThatItUses(t *testing.T) {
	bundle, err := compile(t, header+"import data.mcp.lib\n"+`findings contains {"summary": lib.summarize(["a"], 1)}`).Bundle("acme")
	helpers := fmt.Sprint(bundle.Library)
	if err != nil || !strings.Contains(helpers, "summarize(") || strings.Contains(helpers, "on_tool(") {
		t.Errorf("got %s and %v", helpers, err)
	}
	if strings.Contains(bundle.Modules["x.rego"], "data.mcp.lib") || string(bundle.Data) != `{"params":{"X1":{"limit":1}}}` {
		t.Errorf("got %s and %s", bundle.Modules, bundle.Data)
	}
}
