// Package regoplan runs the built-in checks from a plan, which `go generate ./policies` makes of what OPA's compiler makes of them.
// So a start parses and compiles no Rego, and a run reads the inventory in place. The tests of ./generate hold it equal to OPA.
//
// Each line of a plan is a check or a rule, its name, and JSON. A rule is [file, slots, expression]: see [builder].
package regoplan

import (
	"context"
	_ "embed" // for the plan
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

//go:embed plan.txt
var builtInPlan string

// BuiltIn returns the plan of all built-in checks.
var BuiltIn = sync.OnceValue(func() *Program { return Open(builtInPlan) })

// Program is a plan. It is safe for concurrent use.
type Program struct {
	checks []line
	rules  map[string]*rule
}

type line struct{ name, json string }

// rule is a rule, a function or the parameters of a check. It is built when it first runs.
type rule struct {
	line
	index int

	building sync.Once
	slots    int
	result   expression
}

// Open only finds the lines of a plan.
func Open(plan string) *Program {
	p := &Program{rules: make(map[string]*rule, strings.Count(plan, "\n"))}
	for text := range strings.Lines(plan) {
		sort, rest, _ := strings.Cut(text, "\t")
		name, json, _ := strings.Cut(rest, "\t")
		switch sort {
		case "check":
			p.checks = append(p.checks, line{name, json})
		case "rule":
			p.rules[name] = &rule{line: line{name, json}, index: len(p.rules)}
		}
	}
	return p
}

// Checks describes those whose file is wanted.
func (p *Program) Checks(isWanted func(file string) bool) ([]contract.Declared, error) {
	var checks []contract.Declared
	for _, described := range p.checks {
		if isWanted(described.name) {
			checks = append(checks, contract.Declared{})
			if err := contract.Decode([]byte(described.json), &checks[len(checks)-1]); err != nil {
				return nil, err
			}
		}
	}
	return checks, nil
}

// Run evaluates the check with this key, and returns its findings as a JSON list. The input is an *[sdk.Inventory] or [sdk.RawJSON].
// params is a JSON object with the parameters of the checks whose defaults were changed, by id.
func (p *Program) Run(ctx context.Context, key string, input any, params []byte) (findings sdk.RawJSON, err error) {
	defer func() {
		cause := recover()
		if f, isFault := cause.(fault); isFault {
			err = f.err
		} else if cause != nil {
			panic(cause)
		}
	}()
	check(ctx.Err())
	m := &machine{ctx: ctx, program: p, states: make([]*state, len(p.rules))}
	m.input = fromGo(reflect.ValueOf(input), inventoryLayout())
	until(parse(params, allLevels), func(id, changed value) bool {
		if r := p.rules[fmt.Sprint(ParamsPrefix, id)]; r != nil {
			m.states[r.index] = &state{isKnown: true, value: changed}
		}
		return false
	})
	switch result := m.rule(p.rules[key]); {
	case result == nil:
		return sdk.RawJSON("[]"), nil
	case kindOf(result) != setKind && kindOf(result) != arrayKind:
		return nil, errors.New("findings is not a set; write `findings contains {...} if {...}`")
	default:
		return appendJSON(nil, result), nil
	}
}

// ParamsPrefix and a check's id name the rule that holds its default parameters.
const ParamsPrefix = "data.params."

// fault ends a run. It is a panic, so that no step has to pass an error on.
type fault struct{ err error }

func check(err error) {
	if err != nil {
		panic(fault{err})
	}
}
