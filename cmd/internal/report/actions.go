package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

const (
	actionsTitle = "What to do"
	// markWidth is that of "1 manual ".
	markWidth = 9
)

func openingOf(r *checkup.Result, actions []advice.Action) *formats.Opening {
	o, positions := &formats.Opening{Verdict: verdictOf(r), HasGaps: gapsOf(r) != nil}, map[string]int{}
	for i, finding := range r.Findings {
		positions[finding.Fingerprint] = i
	}
	for _, action := range actions {
		// What only the history of use shows is in no report, and so is not counted.
		var cleared []checkup.Finding
		for _, fingerprint := range action.Clears {
			if i, isReported := positions[fingerprint]; isReported {
				cleared = append(cleared, r.Findings[i])
			}
		}
		summary := strings.TrimSuffix(action.Summary, ".") + "."
		o.Steps = append(o.Steps, formats.Step{Summary: summary, Clears: clearsText(worstFirst(cleared)), IsAutomatic: action.Automatic})
	}
	if automatic := lists.Filter(actions, func(action advice.Action) bool { return action.Automatic }); len(automatic) > 0 {
		o.Command, o.Typed = advice.ApplyCommand, advice.CommandFor(r)
		o.Effect = "carries out " + human.Counted(len(automatic), "automatic action") + savingText(automatic) + "."
	}
	return o
}

// clearsText names the checks as the list of findings does.
func clearsText(cleared []checkup.Finding) string {
	var checks []string
	for _, group := range formats.ByCheck(cleared) {
		checks = append(checks, group[0].Check+timesOf(group))
	}
	shown, rest := formats.Some(checks, 2)
	return formats.If(checks != nil, "Clears "+formats.Joined(" ", strings.Join(shown, ", "), rest)+".")
}

// savingText never adds clients up, since no request carries that sum.
func savingText(actions []advice.Action) string {
	var sums []advice.Action
	actions = lists.Filter(actions, func(action advice.Action) bool { return action.SavesEveryTurn > 0 })
	for _, group := range lists.GroupBy(actions, func(action advice.Action) string { return action.Client }) {
		sum := advice.Action{Client: group[0].Client}
		for _, action := range group {
			sum.SavesEveryTurn += action.SavesEveryTurn
		}
		sums = append(sums, sum)
	}
	if sums == nil {
		return ""
	}
	slices.SortStableFunc(sums, func(a, b advice.Action) int { return b.SavesEveryTurn - a.SavesEveryTurn })
	where := func(sum advice.Action) string { return formats.If(sum.Client != "", " in "+sum.Client) }
	text := ", saving " + human.Counted(sums[0].SavesEveryTurn, "token") + " a turn" + where(sums[0])
	switch {
	case len(sums) == 2:
		text += " and " + human.Number(sums[1].SavesEveryTurn) + where(sums[1])
	case len(sums) > 2:
		text += " and less in " + human.Counted(len(sums)-1, "more client")
	}
	return text
}

// stepBlock takes the step's index.
func stepBlock(i int, step formats.Step) formats.Block {
	mark := faint("manual ")
	if step.IsAutomatic {
		mark = green("auto   ")
	}
	number := fmt.Sprint(i+1, " ")
	return formats.Paragraph(2, markWidth+len(number)-2, bold(number), mark,
		step.Summary, faint(formats.If(step.Clears != "", " "+step.Clears)))
}

func howBlock(action advice.Action) formats.Block {
	return formats.Paragraph(2+markWidth, 2, faint("→ "+action.How))
}

func hasHow(action advice.Action) bool { return !action.Automatic && action.How != "" }

// applyBlocks puts a command with arguments on its own line, so that it is clear where they end.
func applyBlocks(o *formats.Opening, indent int) []formats.Block {
	command := formats.Info.Bold(o.Typed)
	if o.Typed == o.Command {
		return []formats.Block{formats.Paragraph(indent, 2, command, " ", o.Effect)}
	}
	return []formats.Block{formats.Paragraph(indent, 2, command), formats.Paragraph(indent+2, 0, o.Effect)}
}

// addOpening gives the long report its verdict and all its actions.
func addOpening(d *formats.Document, actions []advice.Action) {
	d.Opening = openingOf(&d.Result, actions)
	d.Section(formats.TerminalOnly, "", "").Add(formats.Block{}, verdictBlock(d))
	if len(actions) == 0 {
		return
	}
	s := d.Section(formats.TerminalOnly, actionsTitle, human.Counted(len(actions), "action")+", best first")
	s.Add(formats.Block{})
	for i, action := range actions {
		if s.Add(stepBlock(i, d.Opening.Steps[i])); hasHow(action) {
			s.Add(howBlock(action))
		}
		s.Add(formats.Paragraph(2+markWidth, 2, faint("id "+action.ID)))
	}
	if d.Opening.Command != "" {
		s.Add(formats.Block{})
		s.Add(applyBlocks(d.Opening, 2)...)
	}
}

func verdictBlock(d *formats.Document) formats.Block {
	return formats.Paragraph(0, 2, bold("Verdict"), "  ", d.Opening.Verdict)
}
