package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleetdiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

const fleetDiffTitle = "Fleet changes"

// WriteFleetDiff shows what has changed between two days' inventories.
func (r *Output) WriteFleetDiff(
	ctx context.Context, out *console.Console, policy *checkup.Policy, before, after fleetdiff.Side,
) (checkup.Verdict, error) {
	exports := r.takeExports(out)
	diff, err := fleetdiff.Compare(ctx, policy, before, after, exports.addVisit)
	if err != nil {
		_ = exports.end(Views{}, err)
		return checkup.Verdict{}, err
	}
	views := fleetDiffViews(diff, slices.Concat(before.Files, after.Files, diff.Inputs()), exports.bom)
	rows := screenRows
	if r.isWatched() {
		rows -= shortenVerdict(diff.Verdict)
	}
	views.Screen = func(style Style, _ bool, _ error) string { return fleetDiffScreen(diff, style, rows) }
	return diff.Verdict, errors.Join(exports.end(views, nil), r.Write(out, views))
}

// shortenVerdict keeps only the first failure with each exit code, so that the report stays on the screen.
// It returns the rows that those take.
func shortenVerdict(verdict checkup.Verdict) (rows int) {
	isTold := map[checkup.Code]bool{}
	for i, failure := range verdict.Failures {
		if verdict.Failures[i].IsShown = isTold[failure.Code]; !isTold[failure.Code] {
			rows += min(console.Rows(failure.Message), 2)
		}
		isTold[failure.Code] = true
	}
	return rows
}

func fleetDiffViews(diff *fleetdiff.Diff, inputs []string, bom *formats.BOM) Views {
	return Views{
		JSON: func() any {
			judged := judgementOf(&diff.Result)
			judged.Waived = nil
			return struct {
				SchemaVersion int                 `json:"schema_version"`
				Machines      fleetdiff.Machines  `json:"machines"`
				Servers       []*fleetdiff.Change `json:"servers"`
				Packages      []*fleetdiff.Change `json:"packages"`
				Artifacts     []*fleetdiff.Change `json:"artifacts"`
				Resolved      []checkup.Finding   `json:"resolved"`
				Unlisted      int                 `json:"unlisted"`
				judgement
				policyJSON
			}{
				SchemaVersion, diff.Machines, listOf(diff.Servers), listOf(diff.Packages), listOf(diff.Artifacts), listOf(diff.Resolved),
				diff.Unlisted, judged, policyOf(&diff.Result),
			}
		},
		Document: func() *formats.Document { return fleetDiffDocument(diff, bom) },
		Inputs:   inputs,
		Packs:    diff.Packs,
	}
}

// changeGroup is the changes under one heading. A minor one takes a single line of the screen.
type changeGroup struct {
	title   string
	isMinor bool
	changes []*fleetdiff.Change
}

// groupChanges leaves out the row of a package where that of a server says the same.
func groupChanges(diff *fleetdiff.Diff) []changeGroup {
	sayingOf := func(name string, c *fleetdiff.Change) string {
		return fmt.Sprintf("%q %q %q %d %q", name, c.Change, c.Novelty, c.Count, c.Where)
	}
	isSaid := map[string]bool{}
	for _, server := range diff.Servers {
		isSaid[sayingOf(server.Key, server)] = true
	}
	packages := lists.Filter(diff.Packages, func(c *fleetdiff.Change) bool { return !isSaid[sayingOf(c.Name, c)] })
	groups := []changeGroup{
		{title: "New to the fleet"},
		{title: "Changed"},
		{title: "On more machines"},
		{title: "No longer measured", isMinor: true},
		{title: "Measured now, so not compared", isMinor: true},
		{title: "Removed", isMinor: true},
	}
	allChanges := slices.Concat(diff.Servers, packages, diff.Artifacts)
	for _, change := range slices.SortedStableFunc(slices.Values(allChanges), fleetdiff.ByWeight) {
		at := cmp.Or(map[string]int{fleetdiff.NotMeasured: 3, fleetdiff.Measured: 4, fleetdiff.Removed: 5}[change.Change], 1)
		if change.Change == fleetdiff.Added {
			at = map[checkup.Novelty]int{checkup.NewToFleet: 0, checkup.HasSpread: 2}[change.Novelty]
		}
		groups[at].changes = append(groups[at].changes, change)
	}
	return lists.Filter(groups, func(group changeGroup) bool { return group.changes != nil })
}

// whatChanged is what follows the kind and the name.
func whatChanged(c *fleetdiff.Change) string {
	switch c.Change {
	case fleetdiff.Added, fleetdiff.Removed:
		return formats.Joined(" ", formats.If(c.Kind == fleetdiff.Server || c.Kind == fleetdiff.Package, c.Key), c.Before, c.After)
	case fleetdiff.Version:
		of := cmp.Or(formats.If(c.Kind == fleetdiff.Server, c.Key), "version")
		return formats.Joined(" ", of, formats.If(c.Before != "", c.Before+" →"), c.After)
	case fleetdiff.Renamed:
		return "was named " + c.Before
	case fleetdiff.Launch:
		var fields []string
		for _, part := range c.Parts {
			fields = append(fields, formats.Spaced(part.Name)+" is now "+cmp.Or(part.After, "empty"))
		}
		return strings.Join(fields, "; ")
	}
	var words []string
	for _, parts := range lists.GroupBy(c.Parts, func(part fleetdiff.Part) string { return part.Change }) {
		var names []string
		for _, part := range parts {
			names = append(names, part.Name)
		}
		noun := cmp.Or(formats.If(c.Change == fleetdiff.Tools, "tool"), "file") + formats.If(len(parts) > 1, "s")
		words = append(words, fmt.Sprintf("%s %s: %s", noun, parts[0].Change, strings.Join(names, ", ")))
	}
	rest := formats.If(c.MoreParts > 0, fmt.Sprintf("and %s more", human.Number(c.MoreParts)))
	return formats.Joined("; ", append(words, rest, c.Reason)...)
}

func machinesLine(m fleetdiff.Machines) string {
	some := func(count int, what string) string { return formats.If(count > 0, human.Number(count)+" "+what) }
	return formats.Joined(" · ", human.Counted(m.Compared, "machine")+" compared",
		some(m.Changed.Count, "changed"), some(m.New.Count, "new"),
		some(m.Silent.Count, "stopped reporting"), some(m.UnreadableAfter.Count, "not read"))
}

// fleetDiffWarnings say what the comparison could not see.
func fleetDiffWarnings(diff *fleetdiff.Diff) []string {
	unread := func(files checkup.Spread, what string) string {
		if files.Count == 0 {
			return ""
		}
		return fmt.Sprintf("Not read on the %s: %s, such as %s", what, human.Counted(files.Count, "file"), files.Where[0])
	}
	m := diff.Machines
	return lists.Filter([]string{
		unread(m.UnreadableAfter, "new side"), unread(m.UnreadableBefore, "old side, which then excuses nothing"),
		formats.If(m.Ambiguous > 0, "Taken as new, since several files have the same labels: "+human.Counted(m.Ambiguous, "machine")+
			". Give each a --label machine=NAME of its own."),
		formats.If(diff.Unlisted > 0, "The lists are full, and leave out "+human.Counted(diff.Unlisted, "change")+". The gates count all."),
	}, func(warning string) bool { return warning != "" })
}

func fleetDiffDocument(diff *fleetdiff.Diff, bom *formats.BOM) *formats.Document {
	d, m := newDocument(&diff.Result, "diff", fleetDiffTitle, machinesLine(diff.Machines)), diff.Machines
	fresh := len(lists.Filter(diff.Findings, checkup.Finding.IsNew))
	d.Badge = formats.Badge{Label: "new findings", Message: human.Number(fresh), Band: grade.Green}
	if diff.Verdict.String() == "fail" {
		d.Badge.Band = grade.Red
	} else if fresh > 0 {
		d.Badge.Band = grade.Yellow
	}
	d.BOM = bom
	d.Figure("Machines", m.After, "")
	d.Figure("Changed", m.Changed.Count, "")
	for _, warning := range fleetDiffWarnings(diff) {
		addWarning(d, warning)
	}
	for _, group := range groupChanges(diff) {
		listChanges(d, group)
	}
	if m.New.Count+m.Silent.Count > 0 {
		s := d.Section(formats.Lead, "Machines", "")
		for i, machines := range []checkup.Spread{m.New, m.Silent} {
			if machines.Count > 0 {
				s.Item(bold([]string{"New: ", "Stopped reporting: "}[i]), allPlaces(machines))
			}
		}
	}
	if diff.Resolved != nil {
		s := d.Section(formats.Rest, "Resolved", human.Counted(len(diff.Resolved), "finding"))
		for _, finding := range diff.Resolved {
			heading := bold(formats.Joined(" ", finding.Check, finding.Subject()) + ": ")
			s.Item(heading, finding.Summary, faint(" in "+formats.Places(finding.Spread)))
		}
	}
	addFindings(d)
	return d
}

func allPlaces(spread checkup.Spread) string {
	rest := spread.Count - len(spread.Where)
	return strings.Join(spread.Where, ", ") + formats.If(rest > 0, " and "+human.Number(rest)+" more")
}

// listChanges has a table where there is room for one, and paragraphs in the terminal.
func listChanges(d *formats.Document, group changeGroup) {
	count := human.Number(len(group.changes))
	table := d.Section(formats.NotTerminal, group.title, count).
		Table(names("NAME", 0), names("KIND", 0), names("WHAT", 0), numbers("MACHINES"), names("WHERE", 0))
	s := d.Section(formats.TerminalOnly, group.title, count)
	for _, change := range group.changes {
		what := whatChanged(change)
		row := table.Row(bold(change.Name), change.Kind, what, change.Count, formats.Places(&change.Spread))
		s.Item(change.Kind+" ", bold(change.Name), formats.If(what != "", ": "+what), yellow(noveltyOf(change)))
		s.Add(formats.Paragraph(4, 2, faint("in "+allPlaces(change.Spread))))
		for _, part := range change.Parts {
			if part.Before+part.After == "" && part.Fields == nil {
				continue
			}
			note := formats.Joined(" ", part.Name, formats.If(part.Fields != nil, "("+strings.Join(part.Fields, ", ")+")"),
				formats.If(part.Before+part.After != "", "was “"+part.Before+"”, and is “"+part.After+"”"))
			row.Note(faint(note))
			s.Add(formats.Paragraph(4, 2, note))
		}
	}
}

// noveltyOf is "" where the heading tells it.
func noveltyOf(change *fleetdiff.Change) string {
	return formats.If(change.Change != fleetdiff.Added && change.Novelty == checkup.NewToFleet, " (new to the fleet)")
}
