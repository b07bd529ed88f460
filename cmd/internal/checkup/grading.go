package checkup

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// GradeSource grades a surface that was read without its server.
func (p *Policy) GradeSource(ctx context.Context, source engine.Source) (*Result, error) {
	r, err := p.Judge(ctx, engine.NewInventory([]engine.Source{source}, p.Labels))
	r.AddGrade()
	return r, err
}

// AddGrade grades a result on one server, and gives each finding its cost.
func (r *Result) AddGrade() {
	server, counted := r.Inventory.Servers[0], engine.Result{Outcomes: r.Outcomes}
	for _, finding := range r.Findings {
		if !finding.ReportOnly {
			counted.Findings = append(counted.Findings, finding.Finding)
		}
	}
	var withheld string
	if i := slices.IndexFunc(r.Outcomes, func(outcome engine.Outcome) bool { return outcome.Status == engine.Failed }); i >= 0 {
		withheld = "the check " + r.Outcomes[i].ID + " failed"
	} else if err := r.Unknown(); err != nil {
		withheld = err.Error()
	}
	r.Grade = grade.New(counted, server, withheld)
	if gap := r.graveGap(); gap != "" {
		r.Grade.MarkIncomplete(grade.Security, "a part of its package is not known ("+gap+")")
	}
	for i, finding := range r.Findings {
		if !finding.ReportOnly {
			r.Findings[i].Cost = r.Grade.Cost(finding.Finding)
		}
	}
}

// graveGap names an unknown part of a package that might have held a high finding, or returns "".
func (r *Result) graveGap() string {
	for _, gap := range r.PackageGaps() {
		if gap.Severity == sdk.High {
			return gap.Why
		}
	}
	return ""
}

// gateGrade applies the gates of a scan, and reports whether there is a grade to gate. A gate on a grade counts as a gate on findings.
func (r *Result) gateGrade(isGated bool) bool {
	r.ApplyGates()
	r.Verdict.IsGated = r.Verdict.IsGated || isGated
	if server := r.Inventory.Servers[0]; server.Status != sdk.StatusOK {
		// The settings may let a scan go on without this server, but nothing else is graded here.
		r.Verdict.Add(Failure{Code: Unreachable, Message: server.Name + ": " + server.Error, isError: true})
		return false
	}
	if err := r.Unknown(); err != nil && isGated {
		r.Verdict.Add(Failure{Code: Unchecked, Message: err.Error()})
	}
	return true
}

// gateGap keeps a server of which a part is unknown from passing a gate on its score, its findings or its tokens.
func (r *Result) gateGap(hasScoreGate bool) {
	if gap := r.graveGap(); gap != "" && hasScoreGate {
		message := "the package is not known in full, so it cannot pass a gate: " + gap
		r.Verdict.Add(Failure{Code: Unchecked, Message: message, isImplied: true})
	}
	goesBySurface := func(gates settings.Gates) bool { return gates.OnFindings() || gates.HasBudget() }
	if r.Grade.Gap != "" && (hasScoreGate || slices.ContainsFunc(r.Settings.Gates(r.options.Gates), goesBySurface)) {
		const cure = ", so it cannot pass a gate; grade what mcp-checkup dump saves of the running server, or waive that finding"
		r.Verdict.Add(Failure{Code: Unchecked, Message: r.Grade.Gap + cure, isImplied: true})
	}
}

// ApplyScoreGate sets the verdict of an analysis. The least score may be nil.
func (r *Result) ApplyScoreGate(least *float64) {
	if !r.gateGrade(least != nil) {
		return
	}
	switch r.gateGap(least != nil); {
	case least == nil || r.Grade.Withheld != "":
	case r.Grade.Score == nil:
		r.Verdict.Add(Failure{Code: OverBudget, Message: "score gate: nothing could be graded"})
	case *r.Grade.Score < *least:
		r.Verdict.Add(Failure{Code: OverBudget, Message: fmt.Sprintf("score gate: %.1f is below %v", *r.Grade.Score, *least)})
	}
}

// ApplyBandGate sets the verdict of a scorecard that shows these layers.
func (r *Result) ApplyBandGate(layers []string) {
	if !r.gateGrade(true) || r.Grade.Withheld != "" && r.Grade.CappedBy == nil {
		return
	}
	r.gateGap(false)
	// A yellow card does not fail, but what was not checked has not passed either.
	if r.Grade.Incomplete != nil || slices.ContainsFunc(layers, func(name string) bool { return r.Grade.Layers[name].Incomplete }) {
		r.Verdict.IsGated = false
	}
	band := r.Grade.Band(layers)
	if code := map[grade.Band]Code{grade.Orange: OverBudget, grade.Red: HasFindings}[band]; code != 0 {
		r.Verdict.Add(Failure{Code: code, Message: "the card is " + band.String()})
	}
}
