package checkup

import (
	"cmp"
	"context"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// AtCall returns the inventory for the checks of a call: the called server with only the called tool, and no optional fact but the call.
func (p *Policy) AtCall(servers []sdk.Server, call *sdk.Call) *sdk.Inventory {
	return &sdk.Inventory{Version: sdk.InventoryVersion, Labels: p.Labels, Facts: []string{sdk.FactCall}, Servers: servers, Call: call}
}

// AtResult is like [Policy.AtCall], for a text that a call has returned. It fills in the result from the text.
func (p *Policy) AtResult(servers []sdk.Server, result *sdk.CallResult, masker *mask.Masker) (*sdk.Inventory, error) {
	if err := engine.ReadResult(result, masker); err != nil {
		return nil, err
	}
	facts := []string{sdk.FactResult}
	return &sdk.Inventory{Version: sdk.InventoryVersion, Labels: p.Labels, Facts: facts, Servers: servers, Result: result}, nil
}

// JudgeMoment runs the chosen checks on a call or a result, and returns the findings that are not waived.
// A check that has failed or could not run is an error, since nothing is known then.
func (p *Policy) JudgeMoment(ctx context.Context, inventory *sdk.Inventory, isChosen func(engine.Check) bool) ([]Finding, error) {
	if result := inventory.Result; result != nil && len(result.Passages)+len(result.Hidden) > 0 {
		p.widenTo(sdk.FactResult)
	}
	r := &Result{Policy: p, Inventory: inventory}
	err := r.judge(ctx, isChosen)
	return r.Findings, cmp.Or(err, r.Fault, r.Unknown())
}
