package regohost

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/topdown/print"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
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
	value, err := p.evaluate(ctx, key, input, p.store(changed), log)
	if err != nil {
		return nil, explain(err)
	}
	findings, isCollection := value.([]any)
	if !isCollection {
		return nil, errors.New("findings is not a set; write `findings contains {...} if {...}`")
	}
	for i := 0; i < len(findings) && check.Derived; i++ {
		findings[i] = fromConftest(findings[i])
	}
	return util.MustMarshalJSON(findings), nil
}

// evaluate returns an empty list for a rule that is undefined. The query is so plain that it needs no compiling.
func (p *Program) evaluate(ctx context.Context, key string, input Input, store storage.Store, log io.Writer) (any, error) {
	const result = "result"
	transaction, err := store.NewTransaction(ctx)
	if err != nil {
		return nil, err
	}
	defer store.Abort(ctx, transaction)
	cancel := topdown.NewCancel()
	defer context.AfterFunc(ctx, cancel.Cancel)()
	rule := p.rules[key]
	results, err := topdown.NewQuery(ast.NewBody(ast.Equality.Expr(ast.NewTerm(rule), ast.VarTerm(result)))).
		WithCompiler(p.compiler).WithStore(store).WithTransaction(transaction).WithInput(ast.NewTerm(input.value)).
		WithStrictBuiltinErrors(true).WithPrintHook(printer{log}).WithCancel(cancel).Run(ctx)
	if err != nil || len(results) == 0 {
		return []any{}, err
	}
	return ast.JSON(results[0][result].Value)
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

// fromConftest turns a message, or an object with "msg", into a finding. Conftest lets such an object hold
// the author's own keys, which become the detail. One that is nearly a key of ours is left for the host to refuse.
func fromConftest(result any) any {
	object, isObject := result.(map[string]any)
	if !isObject {
		return map[string]any{"summary": result}
	}
	finding, own := map[string]any{"summary": object["msg"]}, map[string]any{}
	for key, value := range object {
		_, isText := value.(string)
		isPlace := object["artifact"] != nil && (key == "file" || key == "line")
		if isText && key != "details" && nearest.IsNear(key, contract.FindingKeys) || key == "points" || isPlace {
			finding[key] = value
		} else if key != "msg" {
			own[key] = value
		}
	}
	if len(own) > 0 {
		detail, _ := finding["detail"].(string)
		finding["detail"] = strings.TrimSpace(detail + " " + string(util.MustMarshalJSON(own)))
	}
	return finding
}

// printer starts each line of print with its source line.
type printer struct{ out io.Writer }

func (p printer) Print(source print.Context, text string) error {
	_, err := fmt.Fprintf(p.out, "%s:%d: %s\n", source.Location.File, source.Location.Row, text)
	return err
}
