package report

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
)

var verdictStyles = map[string]lipgloss.Style{probe.Accept: green, probe.AcceptOnTokens: green, probe.Reject: red, probe.Inconclusive: yellow}

func changeText(change *probe.Interval) string {
	if change == nil {
		return "not measured"
	}
	return fmt.Sprintf("%+.1f points (%+.1f to %+.1f)", 100*change.Value, 100*change.Low, 100*change.High)
}

// ValidationText returns the report of validate.
func ValidationText(v *advice.Validation, style Style) string {
	p := &page{Style: style}
	p.paragraph(0, 2, span{v.Verdict, verdictStyles[v.Verdict].Bold(true)}, span{": " + v.Reason, plain})
	rows := []row{{cells: []span{{"tokens", plain}, {human.Number(v.Tokens.Before), plain}, {human.Number(v.Tokens.After), plain}, {fmt.Sprintf("%+d", -v.Tokens.Saved), bold}}}}
	notes := []string{"Tokens are estimates, with the instructions."}
	if v.Tokens.CountedFor != "" {
		notes[0] = "The tools' tokens are counted for " + v.Tokens.CountedFor + "."
	}
	if c := v.Accuracy; c != nil {
		rows = append(rows, row{cells: []span{{"accuracy", plain}, {rateText(c.Before), plain}, {rateText(c.After), plain}, {changeText(c.Change), bold}}})
		notes = append(notes, trialNote(v.Model, v.Margin, c))
	}
	p.blank()
	p.table([]column{{}, {title: "BEFORE", right: true}, {title: "AFTER", right: true}, {title: "CHANGE", right: true}}, rows)
	p.blank()
	p.paragraph(2, 0, span{strings.Join(notes, " "), faint})
	if v.Accuracy == nil || len(v.Accuracy.Worse) == 0 {
		return p.String()
	}
	p.heading("Queries that got worse", human.Number(len(v.Accuracy.Worse)))
	for i, worse := range v.Accuracy.Worse {
		if !p.Verbose && i == toolsShown {
			p.paragraph(2, 2, span{"and more (--verbose shows them)", faint})
			break
		}
		p.paragraph(2, 2, span{worse.Query, plain}, span{fmt.Sprintf(" %.0f%% → %.0f%%, now %s", 100*worse.Before, 100*worse.After, toolOrNone(worse.Chosen)), yellow})
	}
	return p.String()
}

func trialNote(model string, margin float64, c *probe.Comparison) string {
	note := fmt.Sprintf("In brackets are 95%% intervals. A loss of %v points is put up with.", float32(100*margin))
	if c.Before != nil {
		note = fmt.Sprintf("%s gave %s before and %s after, on %d of your queries. %s", model, human.Counted(c.Before.Samples, "answer"), human.Number(c.After.Samples), c.Before.Queries, note)
	}
	if c.Failed > 0 {
		note += fmt.Sprintf(" %d of %d calls failed, and are in no figure.", c.Failed, c.Calls)
	}
	return note
}

func showTrial(p *page, t *advice.LevelTrial) {
	choice := "none, as no level is shown to keep the accuracy"
	if t.Recommended != nil {
		choice = "--keep-descriptions " + *t.Recommended
	}
	p.heading("Recommended", choice)
	first := t.Levels[0]
	rows := []row{{cells: []span{{"untrimmed", faint}, {human.Number(first.Tokens.Before), faint}, {rateText(first.Accuracy.Before), faint}}}}
	for _, level := range t.Levels {
		rows = append(rows, row{cells: []span{
			{level.Level, plain}, {human.Number(level.Tokens.After), plain}, {rateText(level.Accuracy.After), plain}, {level.Verdict, verdictStyles[level.Verdict]},
		}, below: func() {
			if level.Verdict == probe.Inconclusive {
				p.paragraph(4, 2, span{level.Reason, faint})
			}
		}})
	}
	p.blank()
	p.table([]column{{title: "LEVEL"}, {title: "TOKENS", right: true}, {title: "ACCURACY", right: true}, {title: "VERDICT"}}, rows)
	p.blank()
	p.paragraph(2, 0, span{trialNote(t.Model, first.Margin, first.Accuracy), faint})
}
