package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/exactcount"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/opinion"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func addFact(inventory *sdk.Inventory, fact string) {
	inventory.Facts = slices.Compact(slices.Sorted(slices.Values(append(inventory.Facts, fact))))
}

// count adds each provider's count. served may hold the tools to count for the servers behind our proxy, by index.
func (m *modelFlags) count(ctx context.Context, inventory *sdk.Inventory, served map[int][]sdk.Tool) (err error) {
	lists := make([][]sdk.Tool, len(inventory.Servers))
	for i, server := range inventory.Servers {
		if lists[i] = server.Tools; server.ServedTokens != nil && served != nil {
			lists[i] = served[i]
		}
		if m.countsExactly {
			inventory.Servers[i].Exact = nil
		}
	}
	for _, counter := range m.counters {
		counts, failure := exactcount.Count(ctx, counter, lists)
		for i, count := range counts {
			if server := &inventory.Servers[i]; server.Status == sdk.StatusOK {
				server.Exact = append(server.Exact, count)
				addFact(inventory, sdk.FactExact)
			}
		}
		err = errors.Join(err, failure)
	}
	return err
}

func (m *modelFlags) review(ctx context.Context, console *console, inventory *sdk.Inventory) error {
	if !m.asks {
		return nil
	}
	hasVerdicts, err := opinion.Review(ctx, m.chooser, inventory.Servers)
	if hasVerdicts {
		addFact(inventory, sdk.FactReview)
	}
	m.noteSpent(console)
	return err
}

// probe takes an inventory of one server that was measured.
func (m *modelFlags) probe(ctx context.Context, console *console, inventory *sdk.Inventory) (err error) {
	server := &inventory.Servers[0]
	if !m.asks || len(server.Tools) == 0 {
		return nil
	}
	server.Probe, err = probe.Run(ctx, m.chooser, *server, m.golden, m.samples)
	inventory.Facts = slices.DeleteFunc(inventory.Facts, func(fact string) bool { return fact == sdk.FactProbe })
	// What a stopped run has answered is only the start of the list, and no sample of it.
	if err == nil {
		addFact(inventory, sdk.FactProbe)
	}
	if m.noteSpent(console); err == nil && server.Probe.Failed > 0 {
		console.notice("warning: %d of %d calls got no answer, and are in no figure: %s", server.Probe.Failed, server.Probe.Calls, server.Probe.Error)
	}
	return err
}
