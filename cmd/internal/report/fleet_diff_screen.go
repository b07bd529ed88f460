package report

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleetdiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// screenList is a heading, and as many of its entries as there is room for.
type screenList struct {
	title, remark string
	entries       []formats.Block
	shown         int
	// urgent is the number of entries that get their room before any other list grows.
	urgent int
}

// fleetDiffScreen fits one screen, whatever the size of the fleet.
func fleetDiffScreen(diff *fleetdiff.Diff, style Style, rows int) string {
	groups, asides := findingLists(diff.Findings), []formats.Block{}
	aside := func(title string, count int, names []string) {
		if shown, _ := formats.Some(names, placesShown); count > 0 {
			rest := formats.If(count > len(shown), " and "+human.Number(count-len(shown))+" more")
			asides = append(asides, formats.Paragraph(0, 2, bold(title+": "), human.Clip(strings.Join(shown, ", "), 100)+rest))
		}
	}
	aside("New machines", diff.Machines.New.Count, diff.Machines.New.Where)
	aside("Stopped reporting", diff.Machines.Silent.Count, diff.Machines.Silent.Where)
	for _, group := range groupChanges(diff) {
		list, names := &screenList{title: group.title, remark: human.Number(len(group.changes))}, []string(nil)
		for _, c := range group.changes {
			what := human.Clip(whatChanged(c), 70)
			others := formats.If(c.Count > 1, " +"+human.Number(c.Count-1))
			names = append(names, human.Clip(c.Name, 30)+" on "+human.Clip(c.Where[0], 30)+others)
			list.entries = append(list.entries, formats.Paragraph(2, 2, c.Kind+" ", bold(human.Clip(c.Name, 40)),
				formats.If(what != "", ": "+what),
				yellow(noveltyOf(c)), whoHas(&c.Spread)))
		}
		if group.isMinor {
			aside(group.title, len(names), names)
		} else {
			groups = append(groups, list)
		}
	}
	if diff.Resolved != nil {
		asides = append(asides, formats.Paragraph(0, 2, bold("Resolved findings: "), formats.Tally(diff.Resolved)))
	}
	warnings := fleetDiffWarnings(diff)
	hasFailed := func(outcome engine.Outcome) bool { return outcome.Status == engine.Failed }
	if failed := lists.Filter(diff.Outcomes, hasFailed); len(failed) > 0 {
		warnings = append(warnings, "Check "+failed[0].ID+" failed: "+failed[0].Reason)
	}
	if len(groups)+len(asides) == 0 {
		isPartial := len(warnings) > 0 || diff.Verdict.String() == "unknown"
		asides = append(asides, formats.Paragraph(0, 0, "Nothing has changed"+formats.If(isPartial, " in what could be checked")+"."))
	}
	for _, warning := range warnings {
		asides = append(asides, formats.Paragraph(0, 2, yellow(human.Clip(warning, 220))))
	}
	return fitLists(groups, rows, func() string { return drawLists(diff, groups, asides).Text(style) })
}

func findingLists(findings []checkup.Finding) (groups []*screenList) {
	for i, title := range []string{"New findings", "Not new, but failing a gate"} {
		group := lists.Filter(findings, func(finding checkup.Finding) bool { return finding.IsNew() == (i == 0) })
		list := &screenList{title: title, remark: formats.Tally(group)}
		for _, f := range group {
			list.entries = append(list.entries, formats.Paragraph(2, 2, severityLabel(f.By), " ",
				bold(formats.If(f.Subject() != "", human.Clip(f.Subject(), 40)+": ")), human.Clip(f.Summary, 80),
				faint(formats.If(f.ReportOnly, " (report only)")),
				yellow(formats.If(f.Novelty == checkup.NewToFleet, " (new to the fleet)")),
				whoHas(f.Spread)))
			if f.IsNew() && f.Severity == sdk.High {
				list.urgent++
			}
		}
		if len(group) > 0 {
			groups = append(groups, list)
		}
	}
	return groups
}

func whoHas(spread *checkup.Spread) formats.Span {
	return faint(" · " + human.Clip(spread.Where[0], 40) + formats.If(spread.Count > 1, " and "+human.Number(spread.Count-1)+" more"))
}

// fitLists gives each list one entry, then room for its urgent entries, and then one more entry each in turn.
func fitLists(groups []*screenList, rows int, draw func() string) string {
	grow := func(list *screenList) bool {
		if list.shown == len(list.entries) {
			return false
		}
		list.shown++
		fits := strings.Count(draw(), "\n") <= rows
		if !fits {
			list.shown--
		}
		return fits
	}
	for _, list := range groups {
		grow(list)
	}
	for _, list := range groups {
		for list.shown < min(list.urgent, rows/4) {
			if !grow(list) {
				break
			}
		}
	}
	for growing := slices.Clone(groups); len(growing) > 0; {
		growing = lists.Filter(growing, grow)
	}
	return draw()
}

func drawLists(diff *fleetdiff.Diff, groups []*screenList, asides []formats.Block) *formats.Document {
	d, isCut := &formats.Document{}, false
	d.Section(formats.TerminalOnly, fleetDiffTitle, machinesLine(diff.Machines))
	for _, list := range groups {
		rest := len(list.entries) - list.shown
		isCut = isCut || rest > 0
		d.Section(formats.TerminalOnly, list.title, list.remark+formats.If(rest > 0, " ("+human.Number(rest)+" not shown)")).
			Add(list.entries[:list.shown]...)
	}
	s := d.Section(formats.TerminalOnly, "", "")
	s.Add(append([]formats.Block{{}}, asides...)...)
	if isCut || diff.Machines.Changed.Count > 0 {
		s.Add(formats.Paragraph(0, 0, faint("--verbose shows all, with the evidence and more machines.")))
	}
	return d
}
