// Package allowlist turns verdicts on servers into a client's managed allow-list.
//
// A list names launches, and not servers. So a launch is listed only if every server that has it passes, and the client matches it exactly.
package allowlist

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// List gathers verdicts. It grows with the different launches, and not with the machines.
type List struct {
	client *client
	// passed and refused hold each launch under each of its names, by [launch.id].
	passed, refused map[string]*candidate
	// warnings are reported once, however many machines cause them.
	warnings map[string]string
}

// candidate is a launch that may be listed, with the first reason not to list it.
type candidate struct {
	launch
	count  int
	reason string
	// hasFailed is true if the reason holds for every server with such a launch.
	hasFailed    bool
	isUnmeasured bool
}

// New returns an empty list for a client.
func New(id string) (*List, error) {
	i := slices.IndexFunc(clients, func(c client) bool { return c.id == id })
	if i < 0 {
		return nil, fmt.Errorf("%q has no managed allow-list that can be written; "+
			"use one of %s, or put its servers behind mcp-checkup gateway",
			id, strings.Join(ClientIDs(), ", "))
	}
	return &List{client: &clients[i], passed: map[string]*candidate{}, refused: map[string]*candidate{}, warnings: map[string]string{}}, nil
}

// AddSetup judges the servers of this machine, or of named sources.
func (l *List) AddSetup(ctx context.Context, setup *checkup.Setup) error {
	if len(setup.Errors) > 0 {
		return setup.Errors[0]
	}
	result, err := setup.Run(ctx)
	if err != nil {
		return err
	}
	for _, entry := range result.Inventory.Skipped {
		note(l.refused, candidate{launch: launch{name: entry.Name}, reason: "it was not judged, as it is " + entry.Reason})
	}
	return l.add(ctx, result, "", func(i int) []launch {
		return asConfigured(setup.Servers[i], setup.Collected[i].Source.Masker)
	})
}

// AddFleet judges inventories one at a time, and keeps none.
func (l *List) AddFleet(ctx context.Context, policy *checkup.Policy, files []string) error {
	for _, file := range files {
		inventory, err := fleet.Read(file)
		if err != nil {
			return err
		}
		result, err := policy.Judge(ctx, inventory)
		if err == nil {
			err = l.add(ctx, result, " (in "+file+")", func(int) []launch { return nil })
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if len(inventory.ConfigErrors) > 0 {
			l.warn("config", "Some machines have a config that cannot be read, whose servers were not judged. The first is "+file+".")
		}
	}
	return nil
}

func (l *List) warn(kind, text string) { l.warnings[kind] = cmp.Or(l.warnings[kind], text) }

// add records the verdicts of a result. A server's launches come from entriesOf if that has them, and else from the inventory.
func (l *List) add(ctx context.Context, result *checkup.Result, where string, entriesOf func(server int) []launch) error {
	standings, err := result.Standings(ctx)
	if err != nil {
		return err
	}
	for i, server := range result.Inventory.Servers {
		launches, failure := entriesOf(i), failureOf(standings[i])
		if launches == nil {
			launches = asInventoried(server)
		} else if failure != "" && server.Config.Behind != "" {
			launches = append(launches, asInventoried(server)...) // it is no better without the proxy
		}
		for _, each := range launches {
			next := candidate{launch: each, reason: each.fault, isUnmeasured: standings[i].IsUnmeasured}
			switch {
			case server.Config.SwitchedOff && standings[i].Finding == nil:
				next.reason = "it is switched off, so most checks have not judged it"
			case failure != "" && server.Config.Behind == sdk.BehindGateway && each.name != server.Name:
				next.reason, next.hasFailed = "its gateway serves "+server.Name+": "+failure, true
			case failure != "":
				next.reason, next.hasFailed = failure, true
			}
			if next.reason == "" {
				note(l.passed, next)
			} else {
				next.reason += where
				note(l.refused, next)
			}
		}
	}
	if i := slices.IndexFunc(result.Outcomes, isOfCalls); i >= 0 {
		l.warn("calls", "No list can express a check of calls, such as "+result.Outcomes[i].ID+"; mcp-checkup hook install enforces those.")
	}
	return nil
}

func isOfCalls(outcome engine.Outcome) bool {
	return outcome.Pack != engine.BuiltInPack && !outcome.Disabled && (outcome.JudgesCalls() || outcome.JudgesResults())
}

func failureOf(standing checkup.Standing) string {
	switch finding := standing.Finding; {
	case finding == nil:
		return human.Clip(standing.Unknown, 300)
	case finding.Tool != "":
		return fmt.Sprintf("%s denies its tool %s, and the list cannot leave out one tool: "+
			"%s", finding.Check, finding.Tool, finding.Summary)
	default:
		return finding.Check + " denies it: " + finding.Summary
	}
}

func note(into map[string]*candidate, next candidate) {
	known := into[next.id()]
	if known == nil {
		known, into[next.id()] = &next, &next
	} else if next.hasFailed && !known.hasFailed {
		known.reason, known.hasFailed = next.reason, true
	}
	known.count, known.isUnmeasured = known.count+1, known.isUnmeasured || next.isUnmeasured
}

// Export returns the client's document, and what its administrator must know.
func (l *List) Export() (document []byte, notes []string, err error) {
	listed, left := l.choose()
	for _, c := range left {
		notes = append(notes, "left out "+c.label()+": "+c.reason)
	}
	var launches []launch
	for _, c := range listed {
		launches = append(launches, c.launch)
		for _, caveat := range l.client.caveatsOn(c) {
			notes = append(notes, "listed "+c.label()+", but "+caveat)
		}
	}
	if slices.ContainsFunc(listed, func(c candidate) bool { return c.isUnmeasured }) {
		l.warn("unmeasured", "Some listed servers were not measured, so no check has seen their tools.")
	}
	if notes = append(notes, fmt.Sprintf("%s listed, %d left out.", human.Counted(len(listed), "server"), len(left))); listed == nil {
		notes = append(notes, l.client.whenEmpty)
	}
	for _, kind := range slices.Sorted(maps.Keys(l.warnings)) {
		notes = append(notes, l.warnings[kind])
	}
	document, err = l.client.write(launches)
	return document, append(notes, l.client.notes...), err
}

func (l *List) choose() (listed, left []candidate) {
	byKind, byName := map[string]candidate{}, map[string]candidate{}
	for _, c := range inOrder(l.refused) {
		if c.hasFailed {
			byKind[c.kind()], byName[strings.ToLower(c.name)] = c, c
		}
		// A server behind a proxy is reported through the proxy's entry.
		isEntry := func(other candidate) bool { return other.name == c.name && other.reason == c.reason }
		if l.passed[c.id()] == nil && !slices.ContainsFunc(left[max(0, len(left)-1):], isEntry) {
			left = append(left, c)
		}
	}
	taken := map[string]bool{}
	for _, c := range inOrder(l.passed) {
		twin, hasTwin := byKind[c.kind()]
		namesake, hasNamesake := byName[strings.ToLower(c.name)]
		switch c.reason = l.client.cannotExpress(c.launch); {
		case hasTwin && twin.name == c.name:
			c.reason = twin.reason
		case hasTwin:
			c.reason = "the list cannot tell it from " + twin.name + ", and " + twin.reason
		case c.reason != "":
		case hasNamesake && l.client.definesServers:
			c.reason = l.client.id + " goes by names, and another server has this one: " + namesake.reason
		case taken[c.name] && l.client.isKeyedByName:
			c.reason = l.client.id + " takes one launch for each name, and another is listed under this one; rename it"
		}
		if c.reason != "" {
			left = append(left, c)
		} else {
			listed, taken[c.name] = append(listed, c), true
		}
	}
	slices.SortStableFunc(left, func(a, b candidate) int { return strings.Compare(a.name, b.name) })
	return listed, left
}

// inOrder sorts by name, and puts the most common launch of a name first.
func inOrder(all map[string]*candidate) (sorted []candidate) {
	for _, id := range slices.Sorted(maps.Keys(all)) {
		sorted = append(sorted, *all[id])
	}
	slices.SortStableFunc(sorted, func(a, b candidate) int { return cmp.Or(strings.Compare(a.name, b.name), b.count-a.count) })
	return sorted
}
