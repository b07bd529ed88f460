package checkup

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// mostFleetMessages limits the messages about a large fleet's gates. The first failure with each exit code is always reported.
const mostFleetMessages = 20

// JudgeFleet judges exported inventories one at a time, each against the gates by itself, and keeps none.
// visit gets each result, or why the file is no inventory.
func (p *Policy) JudgeFleet(ctx context.Context, files []string, visit func(file string, r *Result, unreadable error)) (Verdict, error) {
	gates := p.FleetGates()
	for _, file := range files {
		inventory, unreadable := fleet.Read(file)
		if unreadable != nil {
			visit(file, nil, unreadable)
			gates.Unreadable(unreadable)
			continue
		}
		r, err := p.Judge(ctx, inventory)
		if err != nil {
			return gates.Verdict(), err
		}
		gates.Apply(file, r)
		visit(file, r, nil)
	}
	return gates.Verdict(), nil
}

// FleetGates sums up the verdicts on many inventories.
type FleetGates struct {
	sets  []settings.Gates
	all   Verdict
	count int
}

// FleetGates returns the gates of the settings and the flags, to be applied to a fleet.
func (p *Policy) FleetGates() *FleetGates {
	sets := p.Settings.Gates(p.options.Gates)
	return &FleetGates{sets: sets, all: Verdict{IsGated: slices.ContainsFunc(sets, settings.Gates.AreSet)}}
}

func (g *FleetGates) add(failure Failure) {
	isFirst := !slices.ContainsFunc(g.all.Failures, func(other Failure) bool { return other.rank() == failure.rank() })
	if g.count++; isFirst || g.count <= mostFleetMessages {
		g.all.Add(failure)
	}
}

// Apply sets the verdict on one inventory.
func (g *FleetGates) Apply(file string, r *Result) {
	r.applyGates(g.sets, true)
	for _, failure := range r.Verdict.Failures {
		failure.Message = file + ": " + failure.Message
		g.add(failure)
	}
}

// Unreadable records a file that is no inventory. Such a file never passes.
func (g *FleetGates) Unreadable(err error) { g.add(Failure{Code: Unchecked, Message: err.Error()}) }

// Silent records a machine that has stopped reporting, by the file of its last inventory.
func (g *FleetGates) Silent(file string) {
	if slices.ContainsFunc(g.sets, settings.Gates.NeedsEveryServer) {
		g.add(Failure{Code: Unreachable, Message: file + ": unreachable: this machine has stopped reporting"})
	}
}

// Verdict is that of the whole fleet.
func (g *FleetGates) Verdict() Verdict {
	if g.count > mostFleetMessages {
		g.all.Add(Failure{Code: Unreachable, Message: fmt.Sprintf("%d such messages in all", g.count), isImplied: true})
	}
	return g.all
}

// FleetOutcomes sums up how the checks have fared on many inventories.
type FleetOutcomes struct {
	worst  map[string]engine.Outcome
	notRun map[string]int
	judged int
}

// Add records the result for one inventory.
func (f *FleetOutcomes) Add(r *Result) {
	if f.judged++; f.worst == nil {
		f.worst, f.notRun = map[string]engine.Outcome{}, map[string]int{}
	}
	for _, outcome := range r.Outcomes {
		if outcome.Status == engine.NotRun {
			f.notRun[outcome.ID]++
		}
		// A failure anywhere counts most, and then an inventory on which the check could not run.
		if earlier := f.worst[outcome.ID].Status; earlier == "" || earlier != engine.Failed && outcome.Status != engine.Ran {
			f.worst[outcome.ID] = outcome
		}
	}
}

// Sum has one outcome for each check.
func (f *FleetOutcomes) Sum() (outcomes []engine.Outcome) {
	for _, id := range slices.Sorted(maps.Keys(f.worst)) {
		outcome := f.worst[id]
		if outcome.Status == engine.NotRun && f.notRun[id] < f.judged {
			outcome.Reason += fmt.Sprintf(" in %s of %s", human.Number(f.notRun[id]), human.Number(f.judged))
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

// PlaceOf names a machine by its inventory's file and labels.
func PlaceOf(file string, labels map[string]string) string {
	if len(labels) == 0 {
		return file
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, key+"="+labels[key])
	}
	return fmt.Sprintf("%s (%.200s)", file, strings.Join(pairs, " "))
}
