package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// Without --verbose, this many findings of a check and this many tools are shown.
const (
	findingsShown = 3
	toolsShown    = 10
)

// Text returns the report of analyze.
func (a *Analysis) Text(style Style) string {
	p := &page{Style: style}
	a.summary(p)
	a.dimensions(p)
	a.fixes(p)
	a.probe(p)
	a.tokenTax(p)
	a.injectors(p)
	a.phases(p)
	a.results(p)
	p.blank()
	for _, check := range a.checksWith(engine.Failed) {
		p.paragraph(2, 2, span{"Check " + check.ID + " failed: ", red.Bold(true)}, span{check.Reason, red})
	}
	notes := []string{human.Counted(len(a.checksWith(engine.Ran)), "check") + " ran"}
	for _, check := range a.checksWith(engine.Disabled) {
		notes = append(notes, check.ID+" disabled")
	}
	if len(a.Waived) > 0 {
		notes = append(notes, human.Counted(len(a.Waived), "finding")+" waived")
	}
	p.paragraph(2, 0, span{strings.Join(append(notes, "fingerprint "+a.Fingerprint), " · "), faint})
	return p.String()
}

func scoreStyle(score float64) lipgloss.Style {
	switch {
	case score >= 80:
		return green
	case score >= 60:
		return yellow
	}
	return red
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

func (a *Analysis) gradeText() string {
	if a.Grade.Score == nil || a.Grade.Letter == nil {
		return "not graded"
	}
	return fmt.Sprintf("%s, %.1f of 100", *a.Grade.Letter, *a.Grade.Score)
}

func (a *Analysis) title() string {
	return strings.TrimSpace(cmp.Or(a.Server.ReportedName, a.Server.Name) + " " + a.Server.Version)
}

func (a *Analysis) load() string {
	load := fmt.Sprintf("%s · %s with each request", human.Counted(a.Headline.Tools, "tool"), human.Counted(a.Headline.Tokens, "token"))
	if a.Headline.Phase != "" {
		load += fmt.Sprintf(", in the heaviest phase (%s)", a.Headline.Phase)
	}
	return load
}

func (a *Analysis) summary(p *page) {
	p.heading(a.title(), a.gradeText())
	load := a.load()
	if len(a.Costs) > 0 {
		load += fmt.Sprintf(": %s for 1,000 on %s, uncached", dollars(new(1000*a.Costs[0].USDPerRequest)), a.Costs[0].Model)
	}
	method := ". Counts are o200k_base estimates."
	if len(a.Exact) > 0 {
		method = fmt.Sprintf(". That is the provider's count for %s, without an overhead of %s. The estimate is %s, and the score goes by that.",
			a.Exact[0].Model, human.Number(a.Exact[0].Overhead), human.Number(a.Headline.Estimate))
	}
	p.paragraph(2, 0, span{load + method, plain})
	for _, warning := range a.Server.Warnings {
		p.paragraph(2, 2, span{warning, yellow})
	}
}

func (a *Analysis) dimensions(p *page) {
	const scoreCells = 20
	var rows []row
	for _, name := range grade.Names {
		cells := []span{{spaced(name), faint}, {"–", faint}, {"–", faint}, {"–", faint}, {"not measured: " + a.Grade.Dimensions[name].Reason, faint}}
		if dimension := a.Grade.Dimensions[name]; dimension.Score != nil {
			score := *dimension.Score
			cells = []span{
				{spaced(name), plain}, {fmt.Sprintf("%.0f%%", 100*dimension.Share), plain}, {fmt.Sprintf("%.1f", score), scoreStyle(score)},
				{fmt.Sprintf("%.1f", (100-score)*dimension.Share), plain}, {bar(int(min(100, score)), 100, scoreCells), scoreStyle(score)},
			}
		}
		rows = append(rows, row{cells: cells})
	}
	p.blank()
	p.table([]column{{title: "DIMENSION"}, {title: "WEIGHT", right: true}, {title: "SCORE", right: true}, {title: "COSTS", right: true}, {shrinksTo: 12, barCells: scoreCells}}, rows)
}

func (a *Analysis) fixes(p *page) {
	byCheck, titles := map[string][]findingJSON{}, map[string]string{}
	for _, finding := range a.Findings {
		byCheck[finding.Check] = append(byCheck[finding.Check], finding)
	}
	for _, check := range a.Checks {
		titles[check.ID] = check.Title
	}
	p.heading("Fixes", map[bool]string{true: "none", false: "the greatest gain first"}[len(a.Fixes) == 0])
	for _, fix := range a.Fixes {
		remark := spaced(fix.Dimension)
		if fix.Cost-fix.Gain >= 0.05 {
			remark += fmt.Sprintf("; %.1f with the other fixes", fix.Cost)
		}
		p.blank()
		p.paragraph(2, 2, span{fmt.Sprintf("+%.1f ", fix.Gain), green.Bold(true)}, span{fix.Check + "  " + titles[fix.Check], bold}, span{" (" + remark + ")", faint})
		p.costedFindings(byCheck[fix.Check])
		delete(byCheck, fix.Check)
	}
	if len(byCheck) > 0 {
		p.heading("Not in the score", "")
	}
	checks := slices.DeleteFunc(slices.Clone(a.Checks), func(check checkJSON) bool { return byCheck[check.ID] == nil })
	slices.SortStableFunc(checks, func(a, b checkJSON) int { return b.Severity.Rank() - a.Severity.Rank() })
	for _, check := range checks {
		p.blank()
		p.paragraph(2, 2, span{strings.ToUpper(string(check.Severity)) + " " + check.ID, severityStyles[check.Severity].Bold(true)}, span{"  " + check.Title, bold})
		p.costedFindings(byCheck[check.ID])
	}
}

// costedFindings shows the findings of one check, the costliest first.
func (p *page) costedFindings(findings []findingJSON) {
	slices.SortStableFunc(findings, func(a, b findingJSON) int { return cmp.Compare(b.Cost, a.Cost) })
	for i, finding := range findings {
		if !p.Verbose && i == findingsShown && len(findings) > i+1 {
			p.paragraph(4, 2, span{fmt.Sprintf("and %s more (--verbose shows them)", human.Number(len(findings)-i)), faint})
			break
		}
		var subject, cost string
		if finding.Tool != nil {
			subject = *finding.Tool + ": "
		}
		if finding.Cost > 0 && len(findings) > 1 {
			cost = fmt.Sprintf(" (−%.2f)", finding.Cost)
		}
		p.paragraph(4, 2, span{subject, bold}, span{finding.Summary, plain}, span{cost, faint})
		for line := range strings.Lines(finding.Evidence) {
			p.paragraph(6, 2, span{"│ ", faint}, span{strings.TrimSpace(line), yellow})
		}
	}
	if len(findings) > 0 && findings[0].Remedy != "" {
		p.paragraph(4, 2, span{"→ " + findings[0].Remedy, green})
	}
}

func (a *Analysis) tokenTax(p *page) {
	var rows []row
	for i, tool := range a.Tools {
		if tool.Phases != nil {
			tool.Name += " (" + strings.Join(tool.Phases, ", ") + ")"
		}
		if !p.Verbose && i == toolsShown && len(a.Tools) > i+1 {
			rows = append(rows, row{cells: []span{{fmt.Sprintf("and %s more", human.Number(len(a.Tools)-i)), faint}}})
			break
		}
		cells := []span{{tool.Name, plain}, {human.Number(tool.Tokens), plain}, {human.Number(tool.ProseTokens), plain}, {bar(tool.Tokens, max(tool.Tokens, a.Tools[0].Tokens), 16), cyan}}
		if len(a.Exact) > 0 {
			cells = slices.Insert(cells, 1, exactCell(tool.Exact))
		}
		rows = append(rows, row{cells: cells})
	}
	columns := []column{{title: "TOOL", shrinksTo: 16}, {title: "TOKENS", right: true}, {title: "OF PROSE", right: true}, {}}
	if len(a.Exact) > 0 {
		columns = slices.Replace(columns, 1, 2, column{title: "EXACT", right: true}, column{title: "ESTIMATE", right: true})
	}
	if rows != nil {
		p.heading("Token tax", "")
		p.table(columns, rows)
	}
}

func (a *Analysis) injectors(p *page) {
	var found []string
	for _, injector := range a.Injectors {
		if injector.Tokens == nil {
			found = append(found, spaced(injector.Kind)+" not measured")
		} else if injector.Count > 0 {
			found = append(found, spaced(injector.Kind)+" "+human.Counted(*injector.Tokens, "token"))
		}
	}
	p.heading("Hidden injectors", cmp.Or(strings.Join(found, " · "), "none"))
}

func (a *Analysis) phases(p *page) {
	if a.Phases == nil {
		return
	}
	saved := a.Headline.AllAtOnce - cmp.Or(a.Headline.Estimate, a.Headline.Tokens)
	p.heading("Phases", fmt.Sprintf("progressive loading saves %s of %s", human.Number(saved), human.Counted(a.Headline.AllAtOnce, "token")))
	var rows []row
	for _, phase := range a.Phases {
		rows = append(rows, row{cells: []span{{phase.Name, plain}, {human.Number(phase.Tools), plain}, {human.Number(phase.Carried), plain}, {human.Number(phase.Tokens), plain}}})
	}
	p.table([]column{{title: "PHASE", shrinksTo: 16}, {title: "TOOLS", right: true}, {title: "CARRIED", right: true}, {title: "TOKENS", right: true}}, rows)
}

func (a *Analysis) results(p *page) {
	if a.Results == nil {
		return
	}
	p.heading("Results", "")
	var rows []row
	for _, result := range a.Results {
		if result.Error == "" {
			rows = append(rows, row{cells: []span{{result.Tool, plain}, {human.Number(result.Tokens), plain}, {human.Number(result.Chars), plain}, {human.Number(result.Bytes), plain}}})
		}
	}
	if rows != nil {
		p.table([]column{{title: "TOOL", shrinksTo: 16}, {title: "TEXT TOKENS", right: true}, {title: "CHARS", right: true}, {title: "BYTES", right: true}}, rows)
	}
	for _, result := range a.Results {
		if result.Error != "" {
			p.paragraph(2, 2, span{result.Tool + " not measured: " + result.Error, yellow})
		} else if result.Media > 0 {
			p.paragraph(2, 2, span{fmt.Sprintf("%s also returns %s, whose tokens are not measured", result.Tool, human.Counted(result.Media, "media block")), yellow})
		}
	}
}
