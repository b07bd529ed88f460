package report

import (
	"cmp"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var verdictTones = map[string]formats.Tone{
	probe.Accept: formats.Good, probe.AcceptOnTokens: formats.Good, probe.Reject: formats.Bad, probe.Inconclusive: formats.Warn,
}

func rateText(rate *sdk.Rate) string {
	if rate == nil {
		return "not measured"
	}
	return fmt.Sprintf("%.0f%% (%.0f-%.0f%%)", 100*rate.Value, 100*rate.Low, 100*rate.High)
}

func toolOrNone(name string) string { return cmp.Or(name, "(no tool)") }

func addProbe(d *formats.Document, p *sdk.Probe) {
	if p == nil {
		return
	}
	s := d.Section(formats.Lead, "Probe", p.Model+" on "+p.Queries+" queries")
	table := s.Table(untitled, numbers("RATE (95% INTERVAL)"), numbers("SAMPLES"), numbers("QUERIES"))
	for i, rate := range []*sdk.Rate{p.Accuracy, p.Distraction} {
		cells := []any{[]string{"picks the right tool", "fires on off-domain tasks"}[i], bold(rateText(rate))}
		if rate != nil {
			cells = append(cells, rate.Samples, rate.Queries)
		}
		table.Row(cells...)
	}
	if p.Failed > 0 {
		s.Item(yellow(fmt.Sprintf("%d of %d calls failed, and are in no figure: %s", p.Failed, p.Calls, p.Error)))
	}
	if p.Queries == "proxy" {
		s.Note(fmt.Sprintf("The queries were made up from the tools, %d of them from a name alone.", p.FromNames),
			"Your own, with --queries, tell more.")
	}
	mistakes := s.Table(names("EXPECTED", 20), names("CHOSEN", 20), numbers("TIMES"))
	mistakes.Usual = toolsShown
	for _, choice := range lists.Filter(p.Choices, func(choice sdk.Choice) bool { return !choice.Correct }) {
		mistakes.Row(toolOrNone(choice.Expected), yellow(toolOrNone(choice.Chosen)), choice.Count)
	}
}

// Validation returns the report of validate.
func Validation(v *advice.Validation) *formats.Document {
	d := &formats.Document{}
	s := d.Section(formats.Rest, "", "")
	s.Add(formats.Paragraph(0, 2, verdictTones[v.Verdict].Bold(v.Verdict), ": "+v.Reason))
	table := s.Table(untitled, numbers("BEFORE"), numbers("AFTER"), numbers("CHANGE"))
	table.Row("tokens", v.Tokens.Before, v.Tokens.After, bold(fmt.Sprintf("%+d", -v.Tokens.Saved)))
	counting := "Tokens are estimates, with the instructions."
	if v.Tokens.CountedFor != "" {
		counting = "The tools' tokens are counted for " + v.Tokens.CountedFor + "."
	}
	c, change := v.Accuracy, "not measured"
	if c == nil {
		s.Note(counting)
		return d
	}
	if c.Change != nil {
		change = fmt.Sprintf("%+.1f points (%+.1f to %+.1f)", 100*c.Change.Value, 100*c.Change.Low, 100*c.Change.High)
	}
	table.Row("accuracy", rateText(c.Before), rateText(c.After), bold(change))
	if s.Note(counting, trialNote(v.Model, v.Margin, c)); len(c.Worse) > 0 {
		s = d.Section(formats.Rest, "Queries that got worse", human.Number(len(c.Worse)))
		s.Usual = toolsShown
	}
	for _, worse := range c.Worse {
		s.Item(worse.Query, yellow(fmt.Sprintf(" %.0f%% → %.0f%%, now %s", 100*worse.Before, 100*worse.After, toolOrNone(worse.Chosen))))
	}
	return d
}

func trialNote(model string, margin float64, c *probe.Comparison) string {
	note := fmt.Sprintf("In brackets are 95%% intervals. A loss of %v points is put up with.", float32(100*margin))
	if c.Before != nil {
		note = fmt.Sprintf("%s gave %s before and %s after, on %d of your queries. %s",
			model, human.Counted(c.Before.Samples, "answer"), human.Number(c.After.Samples), c.Before.Queries, note)
	}
	return note + formats.If(c.Failed > 0, fmt.Sprintf(" %d of %d calls failed, and are in no figure.", c.Failed, c.Calls))
}

func addTrial(d *formats.Document, t *advice.LevelTrial) {
	s, first := d.Section(formats.Rest, "Recommended", "none, as no level is shown to keep the accuracy"), t.Levels[0]
	if t.Recommended != nil {
		s.Remark = "--keep-descriptions " + *t.Recommended
	}
	table := s.Table(names("LEVEL", 0), numbers("TOKENS"), numbers("ACCURACY"), names("VERDICT", 0))
	table.Row(faint("untrimmed"), faint(first.Tokens.Before), faint(rateText(first.Accuracy.Before)))
	for _, level := range t.Levels {
		row := table.Row(level.Level, level.Tokens.After, rateText(level.Accuracy.After), verdictTones[level.Verdict].Of(level.Verdict))
		if level.Verdict == probe.Inconclusive {
			row.Note(faint(level.Reason))
		}
	}
	s.Note(trialNote(t.Model, first.Margin, first.Accuracy))
}
