package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Result is all that a checkup found. Every report is a view of it.
type Result struct {
	*Policy
	Inventory *sdk.Inventory
	Outcomes  []engine.Outcome
	// Findings are sorted by severity, highest first, and then by check and server.
	Findings, Waived []Finding
	// Used is the inventory with the counts of real use, or nil without a history.
	// Unless the counts were asked for, no pack or export sees it, and it lacks the tokens of results.
	Used *sdk.Inventory
	// Advised is what the built-in checks on use find in Used, less what is waived. Unless asked for, it is in no report and no gate.
	Advised []Finding
	// Fault says which check or call to a model has failed. The rest of the result holds all the same.
	Fault error
	// Verdict is set by [Result.ApplyGates].
	Verdict Verdict
	// Grade is set by [Result.AddGrade].
	Grade *grade.Grade

	Drift   []baseline.Drift
	Pricing cost.Pricing
	// Searched lists the paths that were looked at, and Skipped the entries that no client loads.
	Searched []string
	Skipped  []discover.Skipped
	// Clients says what each discovered client loads.
	Clients []loading.Client
	// NoConnect is true if no server was to be started or contacted.
	NoConnect bool
	// SlowStarts holds the start time of each server that was slow, by its name.
	SlowStarts map[string]time.Duration

	// isServing is true for a verdict that a proxy, a gateway or a hook acts on.
	isServing bool
	// These are the inputs from which Clients was computed.
	loaded      []loading.Server
	preferences func(client string) discover.Preferences
}

// Finding is what a check has reported, and what the policy makes of it.
type Finding struct {
	sdk.Finding
	// By is its check.
	By         *engine.Check `json:"-"`
	ReportOnly bool          `json:"report_only,omitzero"`
	// Cost is what it takes from a grade, and Layer where a scorecard lists it.
	Cost  float64 `json:"cost,omitzero"`
	Layer string  `json:"layer,omitempty"`
	// New is nil without a baseline.
	New    *bool            `json:"new,omitempty"`
	Waiver *settings.Waiver `json:"waiver,omitempty"`
	// IsInSource is true if its place was found by a search of the server's source.
	IsInSource bool `json:"-"`
	// IsPrivate is true if its evidence is a change in one of the user's own files.
	IsPrivate bool `json:"-"`
	// FailsGate is set by [Result.ApplyGates].
	FailsGate bool `json:"-"`
	// Spread is set in the sum of a fleet.
	*Spread
}

// Counts reports whether the finding can fail a gate at this level.
func (f Finding) Counts(level sdk.Severity) bool {
	return f.Waiver == nil && !f.ReportOnly && f.Severity.Rank() >= level.Rank()
}

// WouldCount is true if the finding does not count only because its check is report-only.
func (f Finding) WouldCount(level sdk.Severity) bool {
	return f.Waiver == nil && f.ReportOnly && f.Severity.Rank() >= level.Rank()
}

// Withholds reports whether the finding keeps its server or tool from being started or served.
func (f Finding) Withholds(level sdk.Severity) bool {
	return f.Counts(level) && !slices.Contains(f.By.Traits, sdk.TraitNeverWithholds)
}

// CanBeNew is false for what is unused, which changes from day to day.
func (f Finding) CanBeNew() bool { return !judgesUse(*f.By) }

func needsBaseline(check engine.Check) bool { return slices.Contains(check.Needs, sdk.FactBaseline) }

// Judge judges an inventory by the policy.
func (p *Policy) Judge(ctx context.Context, inventory *sdk.Inventory) (*Result, error) {
	r := &Result{Policy: p, Inventory: inventory}
	r.comparePins()
	hasUsage := slices.Contains(inventory.Facts, sdk.FactUsage)
	return r, r.judge(ctx, func(check engine.Check) bool { return p.isInView(check) || hasUsage && judgesUse(check) })
}

// comparePins adds to the inventory how it differs from the baselines.
func (r *Result) comparePins() {
	here := r.here()
	if r.Pins != nil {
		r.Drift = r.Pins.Compare(here)
		r.Inventory.Facts = here.Facts
	}
	if r.Pins != nil && r.hasSoughtArtifacts() {
		r.Drift = append(r.Drift, r.Pins.CompareArtifacts(here.Artifacts, r.sight)...)
	}
}

// judge fails only if nothing could be judged. A check that fails is recorded in the result's Fault.
func (r *Result) judge(ctx context.Context, isChosen func(engine.Check) bool) error {
	if err := r.Load(ctx); err != nil {
		return err
	}
	inventory := r.Inventory
	needsDesign := func(check engine.Check) bool { return !check.Disabled && isChosen(check) && check.NeedsDesign() }
	if inventory.Call == nil && inventory.Result == nil && (r.options.Grades || slices.ContainsFunc(r.Engine.Checks(), needsDesign)) {
		engine.AddDesign(inventory)
	}
	found, err := r.evaluateByProject(ctx, isChosen)
	r.Outcomes, r.Fault = slices.DeleteFunc(found.Outcomes, r.isIdle), errors.Join(r.Fault, err)

	checks, waiverOf := map[string]*engine.Check{}, r.Settings.WaiversOn(inventory, r.Askers)
	for i, outcome := range r.Outcomes {
		checks[outcome.ID] = &r.Outcomes[i].Check
	}
	coveredBeyondProject := sync.OnceValues(func() (servers, artifacts map[string]bool) {
		pins := r.Pins.BeyondProject()
		return pins.Covered(inventory.Servers...), pins.CoveredArtifacts(r.sight.Place(inventory.Artifacts))
	})
	isBeyondProject := func(finding Finding) bool {
		servers, artifacts := coveredBeyondProject()
		return servers[finding.Server] || artifacts[finding.Artifact]
	}
	for _, reported := range found.Findings {
		// A waiver can name the server and tool of a call, although the check did not.
		placed := reported
		if call := inventory.Call; call != nil {
			placed.Server, placed.Tool = call.Server, call.Tool
		} else if result := inventory.Result; result != nil {
			placed.Server, placed.Tool = result.Server, result.Tool
		}
		finding := Finding{Finding: reported, By: checks[reported.Check], ReportOnly: r.ReportOnly[reported.Check]}
		if reported.Remedy != "" {
			finding.By = new(*finding.By)
			finding.By.Remedy = reported.Remedy
		}
		if finding.Waiver = waiverOf(placed, finding.IsChange() && isBeyondProject(finding)); finding.Waiver == nil {
			r.Findings = append(r.Findings, finding)
		} else {
			r.Waived = append(r.Waived, finding)
		}
	}
	r.markPrivate()
	return context.Cause(ctx)
}

// evaluate shows the servers that are switched off to the locked checks alone.
func (r *Result) evaluate(ctx context.Context, inventory *sdk.Inventory, isChosen func(engine.Check) bool) (engine.Result, error) {
	isOff := func(server sdk.Server) bool { return server.Config.SwitchedOff }
	if !slices.ContainsFunc(inventory.Servers, isOff) {
		return r.Engine.EvaluateSome(ctx, inventory, isChosen)
	}
	loaded := *inventory
	loaded.Servers = slices.DeleteFunc(slices.Clone(loaded.Servers), isOff)
	isChosenAndLocked := func(check engine.Check) bool { return isChosen(check) && r.Settings.IsLocked(check.ID) }
	all, lockedErr := r.Engine.EvaluateSome(ctx, inventory, isChosenAndLocked)
	isChosenAndUnlocked := func(check engine.Check) bool { return isChosen(check) && !r.Settings.IsLocked(check.ID) }
	others, err := r.Engine.EvaluateSome(ctx, &loaded, isChosenAndUnlocked)
	all.Outcomes, all.Findings = append(all.Outcomes, others.Outcomes...), append(all.Findings, others.Findings...)
	slices.SortStableFunc(all.Outcomes, func(a, b engine.Outcome) int { return strings.Compare(a.ID, b.ID) })
	sortBySeverity(all.Findings)
	return all, errors.Join(lockedErr, err)
}

func sortBySeverity(findings []sdk.Finding) {
	slices.SortStableFunc(findings, func(a, b sdk.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), strings.Compare(a.Check, b.Check))
	})
}

// markNew marks the findings whose fingerprints no baseline has.
// A change from a pin is always new, because one baseline could otherwise excuse a change from another.
func (r *Result) markNew(known map[string]bool) {
	for _, findings := range [][]Finding{r.Findings, r.Waived} {
		for i, finding := range findings {
			findings[i].New = new(!known[finding.Fingerprint] && finding.CanBeNew() || needsBaseline(*finding.By))
		}
	}
}

// IsMissed is true for a third-party or locked check that should have judged the inventory, and lacked what it needs.
func (r *Result) IsMissed(outcome engine.Outcome) bool {
	isDue := outcome.JudgesCalls() == (r.Inventory.Call != nil) && outcome.JudgesResults() == (r.Inventory.Result != nil)
	switch {
	case outcome.Status != engine.NotRun || !isDue || r.ReportOnly[outcome.ID] || r.hasNoPackageFor(outcome.Check):
	// A run on servers alone has no artifact to judge. An inventory from elsewhere may just have left them out.
	case outcome.NeedsArtifacts() && !slices.Contains(r.Inventory.Facts, sdk.FactArtifacts) && !r.options.JudgesExported:
	default:
		return r.Settings.IsLocked(outcome.ID) || outcome.Pack != engine.BuiltInPack
	}
	return false
}

// Unknown names each check that is missed.
func (r *Result) Unknown() (err error) {
	for _, outcome := range r.Outcomes {
		switch {
		case !r.IsMissed(outcome):
		case r.Settings.IsLocked(outcome.ID):
			err = errors.Join(err, fmt.Errorf("the locked check %s could not run: %s", outcome.ID, outcome.Reason))
		default:
			notRun := fmt.Errorf("the check %s could not run: %s; supply that, or make it report only", outcome.ID, outcome.Reason)
			err = errors.Join(err, notRun)
		}
	}
	return err
}

// Served returns the servers as they are paid for. Checks and pins go by the inventory's.
func (r *Result) Served() []sdk.Server {
	servers := make([]sdk.Server, len(r.Inventory.Servers))
	for i, server := range r.Inventory.Servers {
		servers[i] = cost.Served(server)
	}
	return servers
}

// Totals sums the tools of the servers that were measured. It is nil if none was.
func (r *Result) Totals() (totals *sdk.Tokens) {
	for _, server := range r.Inventory.Servers {
		if tokens := cmp.Or(server.ServedTokens, server.Tokens); tokens != nil {
			totals = new(cmp.Or(totals, &sdk.Tokens{}).Plus(*tokens))
		}
	}
	return totals
}

// Inputs lists the files that the result was made from.
func (r *Result) Inputs() []string {
	files := slices.Concat(r.Pins.Paths(), r.Settings.Files, r.Searched, []string{r.options.Model.Queries})
	for _, server := range r.Inventory.Servers {
		files = append(files, server.Config.File)
	}
	for _, artifact := range r.Inventory.Artifacts {
		files = append(files, artifact.File)
		for _, file := range artifact.Files {
			files = append(files, file.File)
		}
	}
	for _, pack := range r.Packs {
		files = append(files, pack.Path)
	}
	return files
}
