package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// auditText returns the terminal report of audit.
func auditText(events []audit.Row, style Style) string {
	if len(events) == 0 {
		return "no events match\n"
	}
	return plainText(style, func(s *formats.Section) {
		table := s.Table(numbers("id"), names("time", 0), names("event", 18), names("user", 6), names("server", 6), names("tool", 14))
		for _, event := range events {
			id := fmt.Sprint(formats.If(!event.Chained, "S"), event.ID)
			row := table.Row(faint(id), event.Time.Format(time.DateTime), bold(event.Type), event.User, event.Server, event.Tool)
			arguments := formats.If(string(event.Arguments) != "{}", human.Clip(string(event.Arguments), 200))
			for _, note := range []string{auditDetails(event), arguments} {
				if note != "" {
					row.Notes = append(row.Notes, formats.Paragraph(6, 0, faint(note)))
				}
			}
		}
		if slices.ContainsFunc(events, func(event audit.Row) bool { return event.State == audit.Unfinished }) {
			s.Add(formats.Paragraph(0, 0, yellow("A call whose outcome is unknown is still running, "+
				"or its gateway could not record its end.")))
		}
		if slices.ContainsFunc(events, func(event audit.Row) bool { return !event.Chained }) {
			s.Add(formats.Paragraph(0, 0, faint("An S marks a row that Spine wrote. Those are outside the chain.")))
		}
	})
}

// auditDetails leaves ids, digests, and long lists and objects to the exports.
func auditDetails(event audit.Row) string {
	parts := []string{formats.If(event.Tokens != 0, fmt.Sprint("tokens=", event.Tokens))}
	details := jsonio.ObjectOf([]byte(event.Details))
	for _, name := range []string{"user", "arguments", "call", "policy", "packs", formats.If(details["outcome"] != nil, "success")} {
		delete(details, name)
	}
	for _, name := range slices.Sorted(maps.Keys(details)) {
		text := string(details[name])
		if strings.HasPrefix(text, `"`) {
			text = details.Text(name)
		} else if len(text) > formats.Width {
			text = "…"
		}
		parts = append(parts, name+"="+text)
	}
	return formats.Joined(" ", parts...)
}

// AuditVerdictText returns the terminal report of audit verify.
func AuditVerdictText(verdict audit.Verdict, style Style) string {
	return plainText(style, func(s *formats.Section) {
		say := func(values ...any) { s.Add(formats.Paragraph(0, 2, values...)) }
		if verified := human.Counted(int(verdict.Rows), "row") + " verified"; verdict.Fault != "" {
			say(red("broken: "), verdict.Fault)
			say(verified + " before it. Keep the file as evidence.")
		} else if say(green("ok: "), verified); verdict.Rows > 0 {
			say(faint("last fingerprint: " + verdict.Fingerprint))
			say(faint(fmt.Sprintf("It is that of row %d. A later export that lacks it shows a rollback.", verdict.LastRow)))
		}
		if verdict.SpineRows > 0 {
			say(yellow("not checked: " + human.Counted(verdict.SpineRows, "row") + " that Spine wrote, outside the chain"))
		}
	})
}

// AuditStats returns the views of audit stats.
func AuditStats(database string, stats *audit.Stats) Views {
	document := struct {
		SchemaVersion int `json:"schema_version"`
		*audit.Stats
	}{SchemaVersion, stats}
	return Views{
		JSON: func() any { return document }, Document: func() *formats.Document { return statsDocument(stats) },
		Inputs: auditFiles(database), Mode: 0o600,
	}
}

const hourFormat = "2006-01-02 15:04"

func statsDocument(stats *audit.Stats) *formats.Document {
	d := &formats.Document{
		Command: "audit stats", Title: "Gateway audit", Subtitle: "no calls", Traffic: periodsOf(stats.Hours),
		Weights: formats.Weights{
			Title: "Offered, and never called", ToolsTitle: "Unused tools", Note: "These tokens go with each request.",
		},
	}
	if hours := stats.Hours; len(hours) > 0 {
		from, until := hours[0].Start, hours[len(hours)-1].Start.Add(time.Hour)
		d.Subtitle = fmt.Sprintf("%s to %s UTC", from.Format(hourFormat), until.Format(hourFormat))
	}
	addUsage(d, stats.Tools)
	if stats.Offered > 0 {
		d.Figure("Unused tools", len(stats.NeverCalled), "of "+human.Number(stats.Offered)+" on offer")
		d.Figure("Their tokens", stats.WastedTokens, "with each request")
		table := d.Section(formats.TerminalOnly, "Never called", fmt.Sprintf("%s of %s, %s on each request",
			human.Number(len(stats.NeverCalled)), human.Counted(stats.Offered, "offered tool"),
			human.Counted(stats.WastedTokens, "token"))).
			Table(names("server", 12), names("tool", 40), numbers("tokens"))
		for _, tool := range stats.NeverCalled {
			table.Row(tool.Server, tool.Tool, tool.Tokens)
			d.Weights.Tools = append(d.Weights.Tools, formats.Tool{Server: tool.Server, Name: tool.Tool, Tokens: tool.Tokens})
		}
	}
	if stats.AllowList != "" {
		s := d.Section(formats.Rest, "Allow-list", "saves "+human.Counted(stats.SavedTokens, "token")+" on each request")
		s.Note("The first rule that matches wins, so put these after your own deny and confirmation rules.")
		s.Add(formats.Block{Code: stats.AllowList})
	}
	return d
}

func addUsage(d *formats.Document, tools []*audit.Usage) {
	var calls, failed, refused, unfinished int
	for _, tool := range tools {
		calls, failed, refused = calls+tool.Calls, failed+tool.Errors, refused+tool.Refusals
		unfinished += tool.Unfinished
	}
	stillOpen := formats.If(unfinished > 0, human.Number(unfinished)+" unfinished")
	d.Figure("Calls", calls, formats.Joined(", ", human.Number(failed)+" failed", stillOpen))
	d.Figure("Refusals", map[bool]formats.Tone{true: formats.Bad}[refused > 0].Of(refused), "")
	table := d.Section(formats.Lead, "Calls", cmp.Or(formats.If(len(tools) == 0, "none"), human.Number(calls))).
		Table(names("server", 6), names("tool", 16),
			numbers("calls"), numbers("errors"), numbers("refused"), numbers("median ms"), numbers("tokens"))
	for _, tool := range tools {
		median := "-"
		if tool.MedianMS != nil {
			median = fmt.Sprintf("%.1f", *tool.MedianMS)
		}
		row := table.Row(tool.Server, tool.Tool, tool.Calls, tool.Errors, tool.Refusals, median, tool.Tokens)
		if tool.Unfinished > 0 {
			row.Note(yellow(human.Counted(tool.Unfinished, "call") + " cancelled, or with no outcome"))
		}
	}
	table = d.Section(formats.NotTerminal, "Refusals", human.Number(refused)).
		Table(names("server", 0), names("tool", 0), names("reason", 0), numbers("times"))
	for _, tool := range slices.SortedStableFunc(slices.Values(tools), func(a, b *audit.Usage) int { return b.Refusals - a.Refusals }) {
		for _, reason := range slices.Sorted(maps.Keys(tool.RefusedFor)) {
			table.Row(tool.Server, tool.Tool, red(formats.Spaced(reason)), tool.RefusedFor[reason])
		}
	}
}

// periodsOf has a bar for each hour, day or run of days, also for the quiet ones.
func periodsOf(hours []audit.Hour) []formats.Period {
	const mostBars, day = 96, 24 * time.Hour
	if len(hours) == 0 {
		return nil
	}
	first, last, step, format := hours[0].Start, hours[len(hours)-1].Start, time.Hour, hourFormat
	if last.Sub(first) < day {
		first = last.Add(time.Hour - day) // a lone bar would fill the page
	} else if last.Sub(first) >= mostBars*time.Hour {
		first = first.Truncate(day)
		step, format = day*(last.Sub(first)/day/mostBars+1), time.DateOnly
	}
	periods := make([]formats.Period, last.Sub(first)/step+1)
	for i := range periods {
		periods[i].Label = first.Add(time.Duration(i) * step).Format(format)
	}
	for _, hour := range hours {
		period := &periods[hour.Start.Sub(first)/step]
		period.Calls, period.Refusals = period.Calls+hour.Calls, period.Refusals+hour.Refusals
		period.Errors += hour.Errors + hour.Unfinished // the rest of a bar stands for calls that were answered
	}
	return periods
}
