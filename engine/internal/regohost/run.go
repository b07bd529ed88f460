package regohost

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown/print"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Run evaluates the check with this key, and returns its findings as a JSON list.
// params is a JSON object with the parameters of the checks whose defaults were changed, by id.
func (p *Program) Run(ctx context.Context, key string, input Input, params []byte, log io.Writer) (sdk.RawJSON, error) {
	check := p.Checks[slices.IndexFunc(p.Checks, func(check contract.Declared) bool { return check.Key == key })]
	var changed map[string]any
	if err := contract.Decode(params, &changed); err != nil {
		return nil, err
	}
	results, err := rego.New(
		rego.Compiler(p.compiler),
		rego.Store(p.store(changed)),
		rego.Query(key),
		rego.ParsedInput(input.value),
		rego.StrictBuiltinErrors(true),
		rego.PrintHook(printer{log}),
	).Eval(ctx)
	if err != nil {
		return nil, explain(err)
	}
	if len(results) == 0 {
		return sdk.RawJSON("[]"), nil
	}
	findings, isCollection := results[0].Expressions[0].Value.([]any)
	if !isCollection {
		return nil, errors.New("findings is not a set; write `findings contains {...} if {...}`")
	}
	for i := 0; i < len(findings) && check.Derived; i++ {
		findings[i] = fromConftest(findings[i])
	}
	return json.Marshal(findings)
}

func (p *Program) store(changedParams map[string]any) storage.Store {
	params := p.defaults()
	maps.Copy(params, changedParams)
	data := map[string]any{"params": params}
	maps.Copy(data, p.data)
	return inmem.NewFromObjectWithOpts(data, inmem.OptRoundTripOnWrite(false))
}

func (p *Program) defaults() map[string]any {
	params := map[string]any{}
	for _, check := range p.Checks {
		if len(check.Params) > 0 {
			params[check.ID] = check.Params
		}
	}
	return params
}

// fromConftest turns a message, or an object with "msg", into a finding.
func fromConftest(result any) any {
	object, isObject := result.(map[string]any)
	if !isObject {
		return map[string]any{"summary": result}
	}
	finding := map[string]any{"summary": object["msg"]}
	// Conftest allows any other key, with any value.
	for _, key := range []string{"summary", "server", "tool", "detail", "pointer", "evidence"} {
		if text, isText := object[key].(string); isText {
			finding[key] = text
		}
	}
	return finding
}

// printer starts each line of print with its source line.
type printer struct{ out io.Writer }

func (p printer) Print(source print.Context, text string) error {
	_, err := fmt.Fprintf(p.out, "%s:%d: %s\n", source.Location.File, source.Location.Row, text)
	return err
}
