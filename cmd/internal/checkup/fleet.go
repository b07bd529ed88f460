package checkup

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
)

// mostFleetMessages bounds what a large fleet says of its gates. The first failure of each code is told all the same.
const mostFleetMessages = 20

// JudgeFleet judges exported inventories one at a time, each against the gates by itself, and keeps none.
// visit gets each result, or why the file is no inventory.
func (p *Policy) JudgeFleet(ctx context.Context, files []string, visit func(file string, r *Result, unreadable error)) (all Verdict, err error) {
	sets, count := p.Settings.Gates(p.options.Gates), 0
	all.IsGated = slices.ContainsFunc(sets, settings.Gates.AreSet)
	add := func(failure Failure) {
		isFirst := !slices.ContainsFunc(all.Failures, func(other Failure) bool { return other.rank() == failure.rank() })
		if count++; isFirst || count <= mostFleetMessages {
			all.Add(failure)
		}
	}
	for _, file := range files {
		inventory, unreadable := fleet.Read(file)
		if unreadable != nil {
			visit(file, nil, unreadable)
			add(Failure{Code: Unchecked, Message: unreadable.Error()})
			continue
		}
		r, err := p.Judge(ctx, inventory)
		if err != nil {
			return all, err
		}
		r.applyGates(sets, true)
		visit(file, r, nil)
		for _, failure := range r.Verdict.Failures {
			failure.Message = file + ": " + failure.Message
			add(failure)
		}
	}
	if count > mostFleetMessages {
		all.Add(Failure{Code: Unreachable, Message: fmt.Sprintf("%d such messages in all", count), isImplied: true})
	}
	return all, nil
}
