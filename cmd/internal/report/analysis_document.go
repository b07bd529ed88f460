package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const gradeLabel = "MCP grade"

var bandTones = map[grade.Band]formats.Tone{
	grade.Green: formats.Good, grade.Yellow: formats.Warn, grade.Orange: formats.Poor, grade.Red: formats.Bad,
}

// Views returns the views of an analysis, given the result that it was made from.
// For a nil analysis they report a server that was not measured.
func (a *Analysis) Views(r *checkup.Result) Views {
	if a != nil {
		return Views{JSON: func() any { return a }, Document: func() *formats.Document { return a.document(r) }}
	}
	return Views{JSON: func() any { return weighJSON(r) }, Document: func() *formats.Document {
		d := weighDocument(r)
		d.Command, d.Badge.Label = "analyze", gradeLabel
		return d
	}}
}

// addGrade returns the letter and the score in words.
func addGrade(d *formats.Document, band grade.Band) string {
	g := d.Grade
	if g.Score == nil || g.Letter == nil {
		d.Ring = &formats.Ring{Letter: "–", Caption: "not graded", Tone: formats.Muted}
		return d.Ring.Caption
	}
	d.Ring = &formats.Ring{Letter: *g.Letter, Caption: fmt.Sprintf("%.1f of 100", *g.Score), Score: g.Score, Tone: bandTones[band]}
	d.Badge = formats.Badge{Message: fmt.Sprintf("%s (%.1f)", *g.Letter, *g.Score), Band: band}
	return *g.Letter + ", " + d.Ring.Caption
}

// addWarning is for every format. In the terminal it stands under the title.
func addWarning(d *formats.Document, warnings ...string) {
	for _, warning := range warnings {
		d.Sections[0].Item(yellow(warning))
	}
	d.Warnings = append(d.Warnings, warnings...)
}

// explainGrade explains the grade. isOutdated is true for a stored grade that its high findings did not cap.
func explainGrade(d *formats.Document, isOutdated bool) {
	switch g := d.Grade; {
	case g.Withheld != "":
		addWarning(d, "There is no grade, because "+g.Withheld)
	case g.Score != nil && isOutdated:
		addWarning(d, "An earlier release gave this grade, and did not count the high findings of "+strings.Join(g.CappedBy, ", ")+
			" as today's does. To grade it anew, run mcp-checkup analyze on this run's folder")
	case g.Score != nil && g.CappedBy != nil:
		addWarning(d, "A server with a high finding earns no more than a D: "+strings.Join(g.CappedBy, ", "))
	}
	if reasons := d.Grade.Incomplete; reasons != nil {
		addWarning(d, "The server may be worse than its grade, because "+strings.Join(reasons, ", and "))
	}
}

func (a *Analysis) document(r *checkup.Result) *formats.Document {
	load := human.Counted(a.Headline.Tools, "tool") + " · " + human.Counted(a.Headline.Tokens, "token") + " with each request" +
		formats.If(a.Headline.Phase != "", ", in the heaviest phase ("+a.Headline.Phase+")")
	d := newDocument(r, "analyze", formats.Joined(" ", cmp.Or(a.Server.ReportedName, a.Server.Name), a.Server.Version), load)
	d.Sections[0].Remark = addGrade(d, r.Grade.Band(nil))
	d.Badge.Label = gradeLabel
	if len(a.Costs) > 0 {
		load += fmt.Sprintf(": %s for 1,000 on %s, uncached", dollars(new(1000*a.Costs[0].USDPerRequest)), a.Costs[0].Model)
	}
	method := ". Counts are o200k_base estimates."
	if len(a.Exact) > 0 {
		method = fmt.Sprintf(". That is the provider's count for %s, without an overhead of %s. "+
			"The estimate is %s, and the score goes by that.",
			a.Exact[0].Model, human.Number(a.Exact[0].Overhead), human.Number(a.Headline.Estimate))
	}
	d.Sections[0].Add(formats.Paragraph(2, 0, load+method))
	explainGrade(d, len(r.Grade.CappedBy) > len(a.Grade.CappedBy))
	addWarning(d, a.Server.Warnings...)
	addPackages(d)
	addDimensions(d)
	a.addFixes(d)
	addProbe(d, a.Probe)
	a.addTools(d)
	a.addInjectors(d)
	a.addPhases(d)
	addResults(d, a.Results)
	addChecks(d, nil, "fingerprint "+a.Fingerprint)
	return d
}

func addDimensions(d *formats.Document) {
	table := d.Section(formats.Head, "Grade", "").
		Table(names("DIMENSION", 0), numbers("WEIGHT"), numbers("SCORE"), numbers("COSTS"), names("", 12))
	mean := 0.0
	for _, name := range grade.Names {
		part := d.Grade.Dimensions[name]
		if part.Score == nil {
			table.Row(faint(formats.Spaced(name)), dash, dash, dash, faint("not measured: "+part.Reason))
			continue
		}
		score, tone := *part.Score, bandTones[grade.BandOfScore(*part.Score)]
		table.Row(formats.Spaced(name), fmt.Sprintf("%.0f%%", 100*part.Share), tone.Of(fmt.Sprintf("%.1f", score)),
			fmt.Sprintf("%.1f", (100-score)*part.Share), tone.Bar(int(score), 100, 20))
		mean += score * part.Share
	}
	if g := d.Grade; g.Score != nil && g.CappedBy != nil && mean-*g.Score >= 0.1 {
		table.Row(red("high findings"), dash, dash, red(fmt.Sprintf("%.1f", mean-*g.Score)))
	}
}

// addFixes lists the fixes, and sorts the findings: high ones first, and the rest in the order of the fixes.
func (a *Analysis) addFixes(d *formats.Document) {
	const order = "the greatest gain first"
	listed := d.Section(formats.TerminalOnly, "Fixes", cmp.Or(formats.If(len(a.Fixes) > 0, order), "none"))
	table := formats.Table{Columns: []formats.Column{
		names("CHECK", 0), names("FAULT", 0), names("DIMENSION", 0), numbers("FINDINGS"), numbers("GAIN"),
	}}
	gainsLessAlone := func(fix grade.Fix) bool { return fix.Cost-fix.Gain >= 0.05 }
	if slices.ContainsFunc(a.Fixes, gainsLessAlone) {
		table.Columns = append(table.Columns, numbers("WITH THE OTHER FIXES"))
	}
	others := worstFirst(d.Findings)
	d.Findings = nil
	for _, fix := range a.Fixes {
		isFixed := func(finding checkup.Finding) bool { return finding.Check == fix.Check }
		findings := lists.Filter(others, isFixed)
		if len(findings) == 0 {
			continue // a stored report was edited
		}
		slices.SortStableFunc(findings, func(a, b checkup.Finding) int { return cmp.Compare(b.Cost, a.Cost) })
		d.Findings, others = append(d.Findings, findings...), slices.DeleteFunc(others, isFixed)
		gain := fmt.Sprintf("+%.1f", fix.Gain)
		caps := formats.If(slices.Contains(a.Grade.CappedBy, fix.Check), "high, which caps the score")
		ground := formats.Joined("; ", formats.Spaced(fix.Dimension), caps)
		together := formats.If(gainsLessAlone(fix), fmt.Sprintf("; %.1f with the other fixes", fix.Cost))
		listFindings(listed, formats.Good.Bold(gain+" "+fix.Check), ground+together, findings)
		share := formats.Good.Bold(fmt.Sprintf("+%.1f", fix.Cost))
		cells := []any{bold(fix.Check), findings[0].By.Title, faint(ground), len(findings), formats.Good.Bold(gain), share}
		table.Row(cells[:len(table.Columns)]...)
	}
	if table.Rows != nil {
		d.Section(formats.NotTerminal, "Fixes", order).Add(formats.Block{Table: &table})
	}
	if d.Findings = append(d.Findings, others...); len(others) > 0 {
		listBySeverity(d.Section(formats.TerminalOnly, "Not in the score", ""), others)
	}
}

func (a *Analysis) addTools(d *formats.Document) {
	d.Figure("Token tax", a.Headline.Tokens, "with each request")
	addWeights(d, d.Inventory.Servers, a.weightJSON)
	if d.Weights.Parts = []string{"Of prose"}; a.Phases != nil {
		d.Weights.Title, d.Weights.Parts = "The tools of all phases", append(d.Weights.Parts, "Phases")
	}
	for i, tool := range d.Inventory.Servers[0].Tools {
		d.Weights.Tools[i].Parts = []any{proseOf(tool), strings.Join(tool.Phases, ", ")}[:len(d.Weights.Parts)]
	}
	if len(a.Tools) == 0 {
		return
	}
	table := d.Section(formats.TerminalOnly, "Token tax", "").Table(names("TOOL", 16), numbers("TOKENS"), numbers("OF PROSE"), untitled)
	if table.Usual = toolsShown; len(a.Exact) > 0 {
		table.Columns = slices.Replace(table.Columns, 1, 2, numbers("EXACT"), numbers("ESTIMATE"))
	}
	for _, tool := range a.Tools {
		cells := []any{tool.Name + formats.If(tool.Phases != nil, " ("+strings.Join(tool.Phases, ", ")+")")}
		if len(a.Exact) > 0 {
			cells = append(cells, exactCell(tool.Exact))
		}
		table.Row(append(cells, tool.Tokens, tool.ProseTokens, formats.Info.Bar(tool.Tokens, a.Tools[0].Tokens, 16))...)
	}
}

func (a *Analysis) addInjectors(d *formats.Document) {
	var found []string
	for _, injector := range a.Injectors {
		if injector.Tokens == nil {
			found = append(found, formats.Spaced(injector.Kind)+" not measured")
		} else if injector.Count > 0 {
			found = append(found, formats.Spaced(injector.Kind)+" "+human.Counted(*injector.Tokens, "token"))
		}
	}
	d.Section(formats.Rest, "Hidden injectors", cmp.Or(strings.Join(found, " · "), "none"))
}

func (a *Analysis) addPhases(d *formats.Document) {
	if a.Phases == nil {
		return
	}
	saved := a.Headline.AllAtOnce - cmp.Or(a.Headline.Estimate, a.Headline.Tokens)
	remark := "progressive loading saves " + human.Number(saved) + " of " + human.Counted(a.Headline.AllAtOnce, "token")
	table := d.Section(formats.Rest, "Phases", remark).Table(names("PHASE", 16), numbers("TOOLS"), numbers("CARRIED"), numbers("TOKENS"))
	for _, phase := range a.Phases {
		table.Row(phase.Name, phase.Tools, phase.Carried, phase.Tokens)
	}
}

func addResults(d *formats.Document, results []sdk.Result) {
	if results == nil {
		return
	}
	s := d.Section(formats.Rest, "Results", "")
	table := s.Table(names("TOOL", 16), numbers("TEXT TOKENS"), numbers("CHARS"), numbers("BYTES"))
	for _, result := range results {
		if result.Error != "" {
			s.Item(yellow(result.Tool + " not measured: " + result.Error))
		} else if table.Row(result.Tool, result.Tokens, result.Chars, result.Bytes); result.Media > 0 {
			s.Item(yellow(result.Tool + " also returns " + human.Counted(result.Media, "media block") + ", whose tokens are not measured"))
		}
	}
}
