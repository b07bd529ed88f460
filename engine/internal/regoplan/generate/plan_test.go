package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/types"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/regoplan"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var compiled = sync.OnceValues(compileBuiltIn)

func builtIn(t *testing.T) *regohost.Program {
	t.Helper()
	program, err := compiled()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestThePlanIsCurrent(t *testing.T) {
	want, err := planOf(builtIn(t))
	if err != nil {
		t.Fatal(err)
	}
	if stored, _ := os.ReadFile("../plan.txt"); string(stored) != want {
		t.Error("the built-in checks have changed since their plan was made; run: go generate ./policies")
	}
}

// agree compares a plan with OPA, and returns their findings, or nil if both fail.
func agree(t *testing.T, oracle *regohost.Program, plan *regoplan.Program, key string, input, params []byte) []any {
	t.Helper()
	want, wantErr := oracle.Run(t.Context(), key, regohost.NewInput(input), params, io.Discard)
	got, gotErr := plan.Run(t.Context(), key, sdk.RawJSON(input), params)
	var wantList, gotList []any
	_, _ = json.Unmarshal(want, &wantList), json.Unmarshal(got, &gotList)
	if (wantErr == nil) != (gotErr == nil) || !reflect.DeepEqual(gotList, wantList) {
		t.Errorf("%s on %.500s\nthe plan: %s %v\nOPA:      %s %v", key, input, got, gotErr, want, wantErr)
	}
	return wantList
}

type scene struct{ input, params string }

func (s scene) isFor(id string) bool {
	return strings.Contains(s.params, `"`+id+`":`) || s.params == "{}"
}

// ownScenes runs the checks' own tests in OPA, and notes each input and parameters that they set.
func ownScenes(t *testing.T) map[scene]bool {
	t.Helper()
	scenes, mutex := map[scene]bool{}, sync.Mutex{}
	note := &rego.Function{Name: "note", Decl: types.NewFunction(types.Args(types.A, types.A), types.B)}
	noting := rego.Function2(note, func(_ rego.BuiltinContext, inputs, params *ast.Term) (*ast.Term, error) {
		mutex.Lock()
		defer mutex.Unlock()
		scenes[scene{firstAsJSON(inputs), firstAsJSON(params)}] = true
		return ast.BooleanTerm(true), nil
	})
	modules, _, err := tester.Load([]string{"../../../../policies"}, func(_ string, file os.FileInfo, _ int) bool {
		return !file.IsDir() && !strings.HasSuffix(file.Name(), ".rego")
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, module := range modules {
		noteEachWith(module)
	}
	runner := tester.NewRunner().SetModules(modules).SetTimeout(time.Hour).
		AddCustomBuiltins([]*tester.Builtin{{Decl: &ast.Builtin{Name: note.Name, Decl: note.Decl}, Func: noting}})
	results, err := runner.RunTests(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for result := range results {
		if !result.Pass() {
			t.Error(result, result.Error)
		}
	}
	return scenes
}

func TestThePlanAgreesWithOPAOnTheChecksOwnTests(t *testing.T) {
	oracle, scenes := builtIn(t), ownScenes(t)
	for _, check := range oracle.Checks {
		found := 0
		for s := range scenes {
			if s.isFor(check.ID) {
				found += len(agree(t, oracle, regoplan.BuiltIn(), check.Key, []byte(s.input), []byte(s.params)))
			}
		}
		if found == 0 {
			t.Errorf("no test of %s gives it an input in which it finds something", check.ID)
		}
	}
}

func firstAsJSON(list *ast.Term) string {
	if list.Value.(*ast.Array).Len() == 0 {
		return "{}"
	}
	value, _ := ast.JSON(list.Value.(*ast.Array).Elem(0).Value)
	return string(util.MustMarshalJSON(value))
}

// noteEachWith puts a call of note before each statement that has a with, under the same with.
func noteEachWith(module *ast.Module) {
	_, _ = ast.Transform(ast.NewGenericTransformer(func(node any) (any, error) {
		statements, isBody := node.(ast.Body)
		if !isBody {
			return node, nil
		}
		var noted ast.Body
		for _, statement := range statements {
			if len(statement.With) > 0 {
				call := ast.MustParseExpr(`note([noted | noted := input], [noted | noted := data.params])`)
				call.With = statement.Copy().With
				noted.Append(call)
			}
			noted.Append(statement)
		}
		return noted, nil
	}), module)
}

func planOfRules(t *testing.T, rules string) (*regohost.Program, string, error) {
	t.Helper()
	source := "# METADATA\n# custom: {id: X1, severity: high, needs: [call], params: {limit: 2}}\npackage x\n\n" + rules
	program, err := regohost.Compile(regohost.Source{Modules: map[string]string{"x.rego": source}})
	if err != nil {
		t.Fatalf("%s: %v", rules, err)
	}
	plan, err := planOf(program)
	return program, plan, err
}

// The built-in checks of today do not use all that the plan can express.
func TestThePlanAgreesWithOPAOnTheLanguage(t *testing.T) {
	const values = `[null, false, true, 0, 1, 1.5, 1e30, "", "a", [], [1], [1, 1], [1, [2]], {}, {"a": 1}, {"a": 1, "b": false}]`
	input := []byte(`{"call": {"arguments": {"values": ` + values + `}}}`)
	table, err := os.ReadFile("testdata/language.txt")
	if err != nil {
		t.Fatal(err)
	}
	for rules := range strings.SplitSeq(string(table), "\n\n") {
		oracle, plan, err := planOfRules(t, "values := input.call.arguments.values\n"+rules)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(strings.SplitN(rules, "\n", 2)[0], func(t *testing.T) {
			for _, params := range []string{`{}`, `{"X1": {"limit": 1.0}}`} {
				found := agree(t, oracle, regoplan.Open(plan), "data.x.findings", input, []byte(params))
				if mustFail := strings.HasPrefix(rules, "# A fault"); mustFail != (found == nil) || !mustFail && len(found) == 0 {
					t.Errorf("found %v", found)
				}
			}
		})
	}
}

func TestWhatAPlanCannotExpressIsRefused(t *testing.T) {
	for rules, want := range map[string]string{
		`findings contains 1 if input.servers with input as {}`:        "with",
		`findings contains 1 if print(1)`:                              "print",
		`findings contains p if walk(input.servers, [p, _])`:           "walk",
		`findings contains count(data.params)`:                         "a part of data",
		`findings contains [x, y] if [x, 1] = [2, y]`:                  "free variables on both sides",
		"a[x][y] := 1 if { some x, y in [1] }\nfindings contains a[0]": "a rule whose head has several keys",
	} {
		_, _, err := planOfRules(t, rules)
		if want = "x.rego:5: a built-in check cannot use " + want; !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s\ngot  %v\nwant %s", rules, err, want)
		}
	}
}

func TestAFaultNamesItsLine(t *testing.T) {
	_, plan, _ := planOfRules(t, "findings contains n if {\nn := to_number(input.servers[_].name) }")
	_, err := regoplan.Open(plan).Run(t.Context(), "data.x.findings", &sdk.Inventory{Servers: []sdk.Server{{Name: "a"}}}, []byte("{}"))
	if !strings.HasPrefix(fmt.Sprint(err), "x.rego:6: to_number: ") {
		t.Errorf("got %v", err)
	}
}

// Without the grouping, or without the memory of costly calls, this would take 400 million turns, and so meet the context's end.
func TestGroupsAndRepeatedCallsStayLinear(t *testing.T) {
	_, plan, _ := planOfRules(t, `
		all := numbers.range(1, 20000)
		evens(numbers) := count([n | some n in numbers; n % 2 == 0])
		sizes contains count(same) + evens(all) if { some n in all; same := [m | some m in all; m + 0 == n] }
		findings contains sizes`)
	found, err := regoplan.Open(plan).Run(&impatient{Context: t.Context()}, "data.x.findings", &sdk.Inventory{}, []byte("{}"))
	if string(found) != "[[10001]]" {
		t.Errorf("got %s and %v", found, err)
	}
}

// impatient ends once a run has looked at it so often that it cannot be linear.
type impatient struct {
	context.Context
	looks int
}

func (c *impatient) Err() error {
	if c.looks++; c.looks > 20 {
		return context.Canceled
	}
	return nil
}

func TestARunEndsWithItsContext(t *testing.T) {
	_, plan, _ := planOfRules(t, `findings contains 1 if { all := numbers.range(1, 20000); all[_] < 0 - all[_] }`)
	_, err := regoplan.Open(plan).Run(&impatient{Context: t.Context()}, "data.x.findings", &sdk.Inventory{}, []byte("{}"))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
