package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
)

// RunDiff is the document of diff for two run folders.
type RunDiff struct {
	SchemaVersion int              `json:"schema_version"`
	Before        runSide          `json:"before"`
	After         runSide          `json:"after"`
	Drift         []baseline.Drift `json:"drift"`
	Fixed         []findingJSON    `json:"fixed"`
	New           []findingJSON    `json:"new"`
}

type runSide struct {
	Fingerprint string      `json:"fingerprint"`
	Grade       grade.Grade `json:"grade"`
	Headline    Headline    `json:"headline"`
}

// estimate is comparable between any two runs, where an exact count is not.
func (s runSide) estimate() *float64 {
	return new(float64(cmp.Or(s.Headline.Estimate, s.Headline.Tokens)))
}

// DiffRuns matches findings by check and place, as the server's name may differ.
func DiffRuns(before, after *Analysis, drift []baseline.Drift) RunDiff {
	placeOf := func(finding findingJSON) [3]string {
		return [3]string{finding.Check, *cmp.Or(finding.Tool, new("")), finding.Pointer}
	}
	onlyIn := func(one, other *Analysis) []findingJSON {
		known := map[[3]string]bool{}
		for _, finding := range slices.Concat(other.Findings, other.Waived) {
			known[placeOf(finding)] = true
		}
		return slices.DeleteFunc(append([]findingJSON{}, one.Findings...), func(finding findingJSON) bool { return known[placeOf(finding)] })
	}
	side := func(a *Analysis) runSide { return runSide{a.Fingerprint, a.Grade, a.Headline} }
	return RunDiff{SchemaVersion, side(before), side(after), drift, onlyIn(before, after), onlyIn(after, before)}
}

// Text returns the terminal report.
func (d RunDiff) Text(style Style) string {
	p, isChanged := &page{Style: style}, d.Before.Fingerprint != d.After.Fingerprint || len(d.Fixed)+len(d.New) > 0
	var rows []row
	add := func(name string, before, after *float64, format string) {
		cells := []span{{name, plain}, {"–", faint}, {"–", faint}, {"", plain}}
		for i, value := range []*float64{before, after} {
			if value != nil {
				cells[i+1] = span{fmt.Sprintf("%"+format, *value), plain}
			}
		}
		if before != nil && after != nil && *before != *after {
			cells[3], isChanged = span{fmt.Sprintf("%+"+format, *after-*before), bold}, true
		}
		rows = append(rows, row{cells: cells})
	}
	add("score", d.Before.Grade.Score, d.After.Grade.Score, ".1f")
	for _, name := range grade.Names {
		add("  "+spaced(name), d.Before.Grade.Dimensions[name].Score, d.After.Grade.Dimensions[name].Score, ".1f")
	}
	add("tools", new(float64(d.Before.Headline.Tools)), new(float64(d.After.Headline.Tools)), ".0f")
	add("tokens", d.Before.estimate(), d.After.estimate(), ".0f")
	if !isChanged {
		return DiffText(nil, style)
	}
	letter := func(side runSide) string { return *cmp.Or(side.Grade.Letter, new("not graded")) }
	p.heading(letter(d.Before)+" → "+letter(d.After), "fingerprint "+d.Before.Fingerprint+" → "+d.After.Fingerprint)
	p.table([]column{{}, {title: "BEFORE", right: true}, {title: "AFTER", right: true}, {title: "CHANGE", right: true}}, rows)
	if d.Before.Fingerprint == d.After.Fingerprint {
		p.paragraph(2, 0, span{"The surface is the same, so the checks, their settings or what was measured differ.", faint})
	}
	for i, findings := range [][]findingJSON{d.Fixed, d.New} {
		p.heading([]string{"Fixed", "New"}[i], human.Counted(len(findings), "finding"))
		for j, finding := range findings {
			if !p.Verbose && j == toolsShown {
				p.paragraph(2, 2, span{fmt.Sprintf("and %s more (--verbose shows them)", human.Number(len(findings)-j)), faint})
				break
			}
			p.paragraph(2, 2, span{finding.Check + " " + *cmp.Or(finding.Tool, new("(server)")) + ": ", bold}, span{finding.Summary, plain})
		}
	}
	if len(d.Drift) == 0 {
		return p.String()
	}
	p.heading("Surface", "")
	return p.String() + DiffText(d.Drift, style)
}
