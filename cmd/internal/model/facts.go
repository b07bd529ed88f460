package model

import (
	"context"
	"errors"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/exactcount"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/opinion"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// AddFacts asks all that the session is for. served holds the tools to count for the servers behind our proxy, by name.
func (s *Session) AddFacts(ctx context.Context, inventory *sdk.Inventory, served map[string][]sdk.Tool) error {
	return errors.Join(s.Count(ctx, inventory, served), s.review(ctx, inventory), s.probe(ctx, inventory))
}

func addFact(inventory *sdk.Inventory, fact string) {
	inventory.Facts = slices.Compact(slices.Sorted(slices.Values(append(inventory.Facts, fact))))
}

// Count adds each provider's count.
func (s *Session) Count(ctx context.Context, inventory *sdk.Inventory, served map[string][]sdk.Tool) (err error) {
	lists := make([][]sdk.Tool, len(inventory.Servers))
	for i, server := range inventory.Servers {
		if lists[i] = server.Tools; server.ServedTokens != nil && served != nil {
			lists[i] = served[server.Name]
		}
		if s.Counts {
			inventory.Servers[i].Exact = nil
		}
	}
	for _, counter := range s.counters {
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

func (s *Session) review(ctx context.Context, inventory *sdk.Inventory) error {
	if !s.Reviews {
		return nil
	}
	defer s.noteSpent()
	hasVerdicts, err := opinion.Review(ctx, s.chooser, inventory.Servers)
	if hasVerdicts {
		addFact(inventory, sdk.FactReview)
	}
	return err
}

// probe takes an inventory of one server that was measured.
func (s *Session) probe(ctx context.Context, inventory *sdk.Inventory) (err error) {
	server := &inventory.Servers[0]
	if !s.Probes || len(server.Tools) == 0 {
		return nil
	}
	server.Probe, err = probe.Run(ctx, s.chooser, *server, s.golden, s.Samples)
	inventory.Facts = slices.DeleteFunc(inventory.Facts, func(fact string) bool { return fact == sdk.FactProbe })
	// The answers of a stopped run cover only the start of the list, and are no fair sample of it.
	if s.noteSpent(); err != nil {
		return err
	}
	if addFact(inventory, sdk.FactProbe); server.Probe.Failed > 0 {
		s.out.Notice("warning: %d of %d calls got no answer, and are in no figure: %s",
			server.Probe.Failed, server.Probe.Calls, server.Probe.Error)
	}
	return nil
}

// Compare compares each further server with the first, on the user's queries.
func (s *Session) Compare(ctx context.Context, servers []sdk.Server) ([]probe.Comparison, error) {
	var surfaces []*probe.Surface
	for _, server := range servers {
		surfaces = append(surfaces, probe.NewSurface(server.Tools, server.Instructions))
	}
	defer s.noteSpent()
	return probe.Compare(ctx, s.chooser, surfaces, s.golden.Queries, s.Samples)
}
