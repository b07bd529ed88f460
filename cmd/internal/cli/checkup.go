package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

// checkup measures and judges a setup. If a check or a call to a model fails, it returns the report as well as the error.
func (s *setup) checkup(ctx context.Context, console *console, costs *costFlags, quiet bool) (*report.Report, error) {
	defer runtime.KeepAlive(headroom())
	// The checks compile while the servers start. If they cannot, the servers are stopped.
	measuring, stopMeasuring := context.WithCancelCause(ctx)
	defer stopMeasuring(nil)
	var checks *loadedChecks
	var models []cost.Model
	var priceSource string
	loadErr := make(chan error)
	go func() {
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error while loading the checks, please report it: %v", fault)
			}
			if err != nil {
				stopMeasuring(errors.New("the checkup cannot go on"))
			}
			loadErr <- err
		}()
		if checks, err = s.checks.load(ctx, console); err == nil {
			models, priceSource, err = costs.load(ctx, console)
		}
	}()
	go warmUp()
	result, measureErr := s.measure(measuring, console, quiet)
	err := cmp.Or(<-loadErr, measureErr)
	if checks != nil {
		defer checks.Close()
	}
	if err != nil {
		return nil, err
	}
	var askErr error
	if s.ask != nil && result.Totals() != nil {
		askErr = s.ask(ctx, result.Inventory)
	}
	if errors.As(askErr, &beforeAsking{}) {
		return nil, askErr
	}
	if result.Price(models, costs.turns); result.Costs != nil {
		result.PriceSource = priceSource
	}
	if err = checks.judge(ctx, result); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return result, errors.Join(askErr, err)
}

// beforeAsking is a fault in the user's input that shows only once the server is measured. No report follows it.
type beforeAsking struct{ error }
