package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Without --verbose a check shows this many findings in full, and then names this many more.
var shownInFull = map[sdk.Severity]int{sdk.High: 20, sdk.Medium: 5, sdk.Low: 5}

const shownByName = 40

const noConnectNote = "of servers that were not started, only the configs were checked"

func (r *Report) findings(p *page) {
	bySeverity, byCheck := map[sdk.Severity]int{}, map[string][]sdk.Finding{}
	for _, finding := range r.Findings {
		bySeverity[finding.Severity]++
		byCheck[finding.Check] = append(byCheck[finding.Check], finding)
	}
	var counts []string
	for _, severity := range []sdk.Severity{sdk.High, sdk.Medium, sdk.Low} {
		if bySeverity[severity] > 0 {
			counts = append(counts, human.Number(bySeverity[severity])+" "+string(severity))
		}
	}
	if len(r.Waived) > 0 {
		counts = append(counts, human.Number(len(r.Waived))+" waived")
	}
	p.heading("Findings", cmp.Or(strings.Join(counts, " · "), "none"))
	outcomes := slices.Clone(r.Outcomes)
	slices.SortStableFunc(outcomes, func(a, b engine.Outcome) int { return b.Severity.Rank() - a.Severity.Rank() })
	for _, outcome := range outcomes {
		if findings := byCheck[outcome.ID]; len(findings) > 0 {
			p.blank()
			r.checkFindings(p, outcome.Check, findings)
		}
	}
	r.waivers(p)
	p.blank()
	r.checkSummary(p)
	r.packLines(p)
}

func (r *Report) checkFindings(p *page, check engine.Check, findings []sdk.Finding) {
	label := span{strings.ToUpper(string(check.Severity)) + " " + check.ID, severityStyles[check.Severity].Bold(true)}
	p.paragraph(2, 2, label, span{"  " + check.Title, bold}, span{map[bool]string{true: " (report only)"}[r.ReportOnly[check.ID]], faint})
	if p.Verbose && check.Description != "" {
		p.paragraph(4, 0, span{check.Description, faint})
	}
	full := len(findings)
	if !p.Verbose && full > shownInFull[check.Severity]+1 {
		full = shownInFull[check.Severity]
	}
	for _, finding := range findings[:full] {
		r.oneFinding(p, finding)
	}
	if rest := findings[full:]; len(rest) > 0 {
		var names []string
		for _, finding := range rest[:min(len(rest), shownByName)] {
			names = append(names, cmp.Or(finding.Tool, finding.Server, finding.Summary))
		}
		if len(rest) > shownByName {
			names = append(names, "…")
		}
		p.paragraph(4, 2, span{fmt.Sprintf("and %s more (--verbose shows them): %s", human.Number(len(rest)), strings.Join(slices.Compact(names), ", ")), faint})
	}
	if check.Remedy != "" {
		p.paragraph(4, 2, span{"→ " + check.Remedy, green})
	}
}

func (r *Report) oneFinding(p *page, finding sdk.Finding) {
	subject, isNew := subjectOf(finding.Server, finding.Tool), len(r.Known) > 0 && !r.Known[finding.Fingerprint]
	if subject != "" {
		subject += ": "
	}
	p.paragraph(4, 2, span{subject, bold}, span{finding.Summary, plain}, span{map[bool]string{true: " (new)"}[isNew], yellow})
	if where := r.where[finding.Fingerprint]; where != nil {
		p.paragraph(6, 2, span{"in " + where.String(), faint})
	}
	for line := range strings.Lines(finding.Evidence) {
		p.paragraph(6, 2, span{"│ ", faint}, span{strings.TrimSpace(line), yellow})
	}
	if p.Verbose && finding.Detail != "" {
		p.paragraph(6, 0, span{finding.Detail, faint})
	}
	var places []string
	if finding.Pointer != "" && (p.Verbose || finding.Evidence != "" && finding.Pointer != "/description" && !strings.HasPrefix(finding.Evidence, finding.Pointer)) {
		places = append(places, "at "+finding.Pointer)
	}
	if finding.File != "" && p.Verbose {
		places = append(places, "configured at "+location(finding.File, finding.Line))
	}
	if p.Verbose {
		places = append(places, "fingerprint "+finding.Fingerprint)
	}
	if len(places) > 0 {
		p.paragraph(6, 2, span{strings.Join(places, ", "), faint})
	}
}

func subjectOf(server, tool string) string {
	return strings.Join(slices.DeleteFunc([]string{server, tool}, func(part string) bool { return part == "" }), " › ")
}

func (r *Report) checkSummary(p *page) {
	ran := 0
	var others, disabled []string
	for _, outcome := range r.Outcomes {
		switch outcome.Status {
		case engine.Ran:
			ran++
		case engine.NotRun:
			others = append(others, outcome.ID+" not run: "+outcome.Reason)
		case engine.Disabled:
			disabled = append(disabled, outcome.ID)
		case engine.Failed:
			p.paragraph(2, 2, span{"Check " + outcome.ID + " failed: ", red.Bold(true)}, span{outcome.Reason, red})
		}
	}
	if r.NoConnect {
		others = append(others, noConnectNote)
	}
	if len(disabled) > 0 {
		others = append(others, strings.Join(disabled, ", ")+" disabled")
	}
	p.paragraph(2, 0, span{strings.Join(append([]string{human.Counted(ran, "check") + " ran"}, others...), " · "), faint})
}
