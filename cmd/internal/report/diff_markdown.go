package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// Markdown returns the change as a comment on a pull request.
func (r RunDiff) Markdown() string {
	before, after := r.Before, r.After
	d := &formats.Document{
		Title:    cmp.Or(r.later.Server.ReportedName, r.later.Server.Name),
		Subtitle: fmt.Sprintf("%s → %s, %+.0f tokens", before.letter(), after.letter(), *after.estimate()-*before.estimate()),
	}
	for _, reason := range r.later.Reasons {
		d.Verdict.Add(checkup.Failure{Code: checkup.HasFindings, Message: reason})
	}
	s := d.Section(formats.Rest, "Cost and grade", "")
	table := s.Table(untitled, numbers("BEFORE"), numbers("AFTER"), numbers("CHANGE"))
	table.Row("grade", before.letter(), after.letter(), "")
	table.Row(changeRow("score", before.Grade.Score, after.Grade.Score, "", 1)...)
	table.Row(changeRow("tools", new(float64(before.Headline.Tools)), new(float64(after.Headline.Tools)), "", 0)...)
	table.Row(changeRow("tokens", before.estimate(), after.estimate(), "", 0)...)
	for _, now := range after.Costs {
		var was *float64
		if i := slices.IndexFunc(before.Costs, func(c cost.Cost) bool { return c.Model == now.Model && c.Exact == now.Exact }); i >= 0 {
			was = new(1000 * before.Costs[i].USDPerRequest)
		}
		table.Row(changeRow("1,000 requests to "+now.Model, was, new(1000*now.USDPerRequest), "$", 2)...)
	}
	if before.Prices != after.Prices && len(before.Costs) > 0 && len(after.Costs) > 0 {
		s.Add(formats.Paragraph(0, 0, "The two runs have different price tables."))
	}
	for i, findings := range [][]checkup.Finding{r.New, r.Fixed} {
		s = d.Section(formats.Rest, []string{"New", "Fixed"}[i], human.Counted(len(findings), "finding"))
		table := s.Table(formats.Column{Title: "SEVERITY"}, formats.Column{Title: "CHECK"},
			formats.Column{Title: "TOOL"}, formats.Column{Title: "FINDING"})
		// A long list is cut, which must not hide the worst.
		worstFirst := func(a, b checkup.Finding) int { return b.Severity.Rank() - a.Severity.Rank() }
		for _, finding := range slices.SortedStableFunc(slices.Values(findings), worstFirst) {
			table.Row(string(finding.Severity), finding.Check, cmp.Or(finding.Tool, "(server)"), finding.Summary)
		}
	}
	if len(r.Drift) > 0 {
		listDrift(d.Section(formats.Rest, "Surface", ""), r.Drift, Style{})
	}
	return string(d.Shared(false).Markdown(formats.CommentLimit))
}

// changeRow takes the change from the rounded figures, so that the row adds up.
func changeRow(name string, before, after *float64, unit string, decimals int) []any {
	cells, scale := []any{name, dash, dash, ""}, math.Pow10(decimals)
	round := func(value *float64) float64 { return math.Round(*value*scale) / scale }
	shown := func(value float64) string { return fmt.Sprintf("%s%.*f", unit, decimals, value) }
	for i, value := range []*float64{before, after} {
		if value != nil {
			cells[i+1] = shown(round(value))
		}
	}
	if before != nil && after != nil && round(before) != round(after) {
		change := round(after) - round(before)
		cells[3] = bold(cmp.Or(formats.If(change < 0, "-"), "+") + shown(math.Abs(change)))
	}
	return cells
}
