package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/sandbox"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Status says what became of a check.
type Status string

// Only a check that Ran can be said to have passed.
const (
	Ran      Status = "ran"
	NotRun   Status = "not_run"
	Disabled Status = "disabled"
	Failed   Status = "failed"
)

// Outcome is what became of one check.
type Outcome struct {
	Check
	Status Status `json:"status"`
	// Reason says why the check failed or was not run.
	Reason string `json:"reason,omitempty"`
}

// Result is the verdict on one inventory.
type Result struct {
	// Findings are sorted by severity, highest first, and then by check and server.
	Findings []sdk.Finding
	// Outcomes has an entry for every loaded check, and for each module that could not be loaded.
	Outcomes []Outcome
}

const (
	smallOutput    = 32 << 10
	maxOutputInAll = 20 << 20
)

var errTooMuchInAll = fmt.Errorf("with its findings, all third-party checks together pass the output limit of %d MiB", maxOutputInAll>>20)

// job is one run of a unit: a Rego check, or all checks of a WASM module.
type job struct {
	unit     *unit
	key      string
	checks   []*loadedCheck
	findings []sdk.Finding
	err      error
}

// Evaluate runs the checks. If any fails, the error names it, and the result still holds the others' findings.
func (e *Engine) Evaluate(ctx context.Context, inventory *sdk.Inventory) (Result, error) {
	return e.EvaluateSome(ctx, inventory, func(Check) bool { return true })
}

// EvaluateSome is like [Engine.Evaluate], but the checks that are not chosen neither run nor have an outcome.
func (e *Engine) EvaluateSome(ctx context.Context, inventory *sdk.Inventory, isChosen func(Check) bool) (Result, error) {
	in := newInput(e.corrected(inventory))
	where := locationsOf(inventory)

	outcomes, jobs := e.plan(inventory, isChosen)
	parallel.Each(len(jobs), func(i int) { jobs[i].findings, jobs[i].err = jobs[i].run(ctx, in, where) })
	result := Result{Outcomes: append(outcomes, e.brokenModules()...)}
	for _, job := range jobs {
		result.Findings = append(result.Findings, job.findings...)
		for _, check := range job.checks {
			if job.err != nil {
				outcome := &result.Outcomes[slices.IndexFunc(outcomes, func(outcome Outcome) bool { return outcome.ID == check.ID })]
				outcome.Status, outcome.Reason = Failed, inFile(check.File, job.err).Error()
			}
		}
	}
	e.complete(result.Findings, where, inventory.Artifacts)
	result.Findings = e.oncePerSharedFile(result.Findings, inventory.Artifacts)

	var failures []error
	for _, outcome := range result.Outcomes {
		if outcome.Status == Failed {
			failures = append(failures, fmt.Errorf("check %s failed: %s", outcome.ID, outcome.Reason))
		}
	}
	return result, errors.Join(failures...)
}

// plan returns an outcome for each chosen check, and the jobs for those that can run.
func (e *Engine) plan(inventory *sdk.Inventory, isChosen func(Check) bool) (outcomes []Outcome, jobs []*job) {
	for _, check := range e.checks {
		if !isChosen(check.Check) {
			continue
		}
		outcome := Outcome{Check: check.Check, Status: Ran}
		if need := contract.Unmet(check.Needs, inventory.Facts); check.Disabled {
			outcome.Status = Disabled
		} else if need != "" {
			outcome.Status, outcome.Reason = NotRun, "no "+need
		} else if moment := contract.Moment(inventory.Facts); moment != contract.Moment(check.Needs) {
			outcome.Status, outcome.Reason = NotRun, "it does not judge "+moment+"s"
		}
		if outcomes = append(outcomes, outcome); outcome.Status != Ran {
			continue
		}
		i := slices.IndexFunc(jobs, func(j *job) bool { return j.unit == check.unit && j.key == check.declared.Key })
		if i < 0 {
			i, jobs = len(jobs), append(jobs, &job{unit: check.unit, key: check.declared.Key})
		}
		jobs[i].checks = append(jobs[i].checks, check)
	}
	return outcomes, jobs
}

func (j *job) run(ctx context.Context, in input, where locations) ([]sdk.Finding, error) {
	run, params, needsAll := sandbox.Run{Key: j.key}, map[string]map[string]any{}, false
	for _, check := range j.checks {
		if j.unit.language == languageWASM {
			params[check.declared.ID] = check.Params
		}
		run.Needs, needsAll = append(run.Needs, check.Needs...), needsAll || len(check.Needs) == 0
	}
	for _, sibling := range j.unit.checks {
		if j.unit.language == languageRego && sibling.hasOwnParams { // Rego knows the defaults, and one check may read another's parameters
			params[sibling.declared.ID] = sibling.Params
		}
	}
	if needsAll {
		run.Needs = nil
	}
	var err error
	if run.Params, err = marshalParams(params); err != nil {
		return nil, err
	}
	reported, err := j.unit.run(ctx, in, run)
	if err != nil {
		return nil, err
	}
	// Checks that each keep to their limit must not fill this process together. A small result always counts.
	fits := func(size int, total int64) bool {
		return j.unit.worker == nil || size <= smallOutput || total <= maxOutputInAll
	}
	if !fits(len(reported), in.reported.Load()+int64(len(reported))) {
		return nil, errTooMuchInAll
	}
	findings, size, err := j.parseFindings(reported, where)
	if j.unit.worker != nil && !fits(size, in.reported.Add(int64(size))) {
		in.reported.Add(-int64(size))
		return nil, errTooMuchInAll
	}
	return findings, err
}
