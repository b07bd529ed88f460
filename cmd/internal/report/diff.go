package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// RunDiff is the document of diff for two run folders.
type RunDiff struct {
	SchemaVersion int               `json:"schema_version"`
	Before        runSide           `json:"before"`
	After         runSide           `json:"after"`
	Drift         []baseline.Drift  `json:"drift"`
	Fixed         []checkup.Finding `json:"fixed"`
	New           []checkup.Finding `json:"new"`

	later *Analysis
}

type runSide struct {
	Fingerprint string      `json:"fingerprint"`
	Grade       grade.Grade `json:"grade"`
	Headline    Headline    `json:"headline"`
	Costs       []cost.Cost `json:"costs,omitempty"`
	Prices      string      `json:"prices,omitempty"`
}

// estimate returns the estimate, which can be compared between any two runs. An exact count cannot.
func (s runSide) estimate() *float64 {
	return new(float64(cmp.Or(s.Headline.Estimate, s.Headline.Tokens)))
}

func (s runSide) letter() string { return *cmp.Or(s.Grade.Letter, new("not graded")) }

// DiffRuns matches findings by check and place, as the server's name may differ. What was not checked again is not fixed.
func DiffRuns(before, after *Analysis, drift []baseline.Drift) RunDiff {
	placeOf := func(f checkup.Finding) [3]string { return [3]string{f.Check, f.Tool, f.Pointer} }
	onlyIn := func(one, other *Analysis) []checkup.Finding {
		known := map[[3]string]bool{}
		for _, finding := range slices.Concat(other.Findings, other.Waived) {
			known[placeOf(finding)] = true
		}
		return lists.Filter(one.Findings, func(finding checkup.Finding) bool { return !known[placeOf(finding)] })
	}
	side := func(a *Analysis) runSide { return runSide{a.Fingerprint, a.Grade, a.Headline, a.Costs, a.Prices} }
	hasRun := map[string]bool{}
	for _, check := range after.Checks {
		hasRun[check.ID] = check.Status == engine.Ran
	}
	fixed := lists.Filter(onlyIn(before, after), func(finding checkup.Finding) bool { return hasRun[finding.Check] })
	return RunDiff{SchemaVersion, side(before), side(after), drift, fixed, onlyIn(after, before), after}
}

// Text returns the terminal report.
func (r RunDiff) Text(style Style) string {
	d, isChanged := &formats.Document{}, r.Before.Fingerprint != r.After.Fingerprint || len(r.Fixed)+len(r.New) > 0
	s := d.Section(formats.Rest, r.Before.letter()+" → "+r.After.letter(), "fingerprint "+r.Before.Fingerprint+" → "+r.After.Fingerprint)
	table := s.Table(untitled, numbers("BEFORE"), numbers("AFTER"), numbers("CHANGE"))
	add := func(name string, before, after *float64, format string) {
		cells := []any{name, dash, dash}
		for i, value := range []*float64{before, after} {
			if value != nil {
				cells[i+1] = fmt.Sprintf("%"+format, *value)
			}
		}
		if before != nil && after != nil && *before != *after {
			cells, isChanged = append(cells, bold(fmt.Sprintf("%+"+format, *after-*before))), true
		}
		table.Row(cells...)
	}
	add("score", r.Before.Grade.Score, r.After.Grade.Score, ".1f")
	for _, name := range grade.Names {
		add("  "+formats.Spaced(name), r.Before.Grade.Dimensions[name].Score, r.After.Grade.Dimensions[name].Score, ".1f")
	}
	add("tools", new(float64(r.Before.Headline.Tools)), new(float64(r.After.Headline.Tools)), ".0f")
	if add("tokens", r.Before.estimate(), r.After.estimate(), ".0f"); !isChanged {
		return DiffText(nil, style)
	}
	if r.Before.Fingerprint == r.After.Fingerprint {
		s.Note("The surface is the same, so the checks, their settings or what was measured differ.")
	}
	for i, findings := range [][]checkup.Finding{r.Fixed, r.New} {
		s = d.Section(formats.Rest, []string{"Fixed", "New"}[i], human.Counted(len(findings), "finding"))
		s.Usual = toolsShown
		for _, finding := range findings {
			s.Item(bold(finding.Check+" "+cmp.Or(finding.Tool, "(server)")+": "), finding.Summary)
		}
	}
	if len(r.Drift) > 0 {
		listDrift(d.Section(formats.Rest, "Surface", ""), r.Drift, style)
	}
	return d.Text(style)
}

// DiffText returns the terminal report on two baselines.
func DiffText(changes []baseline.Drift, style Style) string {
	return cmp.Or(plainText(style, func(s *formats.Section) { listDrift(s, changes, style) }), "no changes\n")
}

// listDrift keeps a change to one line, for the scripts that search it.
func listDrift(s *formats.Section, changes []baseline.Drift, style Style) {
	for _, drift := range changes {
		change := formats.Change(0, drift)
		change.IsWhole = true
		s.Add(change)
		for _, field := range drift.Fields {
			if style.Verbose {
				s.Item(bold(field.Pointer))
				s.Add(formats.Paragraph(4, 5, faint("was: "), cmp.Or(field.Before, "(nothing)")))
				s.Add(formats.Paragraph(4, 5, faint("now: "), cmp.Or(field.After, "(nothing)")))
			}
		}
	}
}
