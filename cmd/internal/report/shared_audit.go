package report

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// SharedAudit returns the report of audit stats for the formats that leave the terminal.
func SharedAudit(stats *audit.Stats) *formats.Report {
	shared := &formats.Report{
		Title: "Gateway audit", Subtitle: "no calls", Traffic: periodsOf(stats.Hours),
		Weights: formats.Weights{Title: "Offered, and never called", ToolsTitle: "Unused tools", Note: "These tokens go with each request."},
	}
	if hours := stats.Hours; len(hours) > 0 {
		shared.Subtitle = fmt.Sprintf("%s to %s UTC", hours[0].Start.Format(hourFormat), hours[len(hours)-1].Start.Add(time.Hour).Format(hourFormat))
	}
	var calls, failed, refused int
	for _, tool := range stats.Tools {
		calls, failed, refused = calls+tool.Calls, failed+tool.Errors, refused+tool.Refusals
	}
	shared.Figures = []formats.Figure{
		{Label: "Calls", Value: human.Number(calls), Note: human.Number(failed) + " failed"},
		{Label: "Refusals", Value: human.Number(refused), Tone: map[bool]formats.Tone{true: formats.Bad}[refused > 0]},
	}
	if stats.Offered > 0 {
		shared.Figures = append(shared.Figures,
			formats.Figure{Label: "Unused tools", Value: human.Number(len(stats.NeverCalled)), Note: "of " + human.Number(stats.Offered) + " on offer"},
			formats.Figure{Label: "Their tokens", Value: human.Number(stats.WastedTokens), Note: "with each request"})
	}
	positions := map[string]int{}
	for _, tool := range stats.NeverCalled {
		if _, isKnown := positions[tool.Server]; !isKnown {
			positions[tool.Server], shared.Servers = len(shared.Servers), append(shared.Servers, formats.Server{Name: tool.Server})
		}
		server := &shared.Servers[positions[tool.Server]]
		server.Tools = append(server.Tools, formats.Tool{Name: tool.Tool, Tokens: tool.Tokens})
	}
	shared.Sections = record(func(p *page) {
		usageTable(p, stats.Tools)
		refusalTable(p, stats.Tools)
		if stats.AllowList != "" {
			allowListHeading(p, stats)
			p.recording.add(formats.Block{Code: stats.AllowList})
		}
	})
	return shared
}

func refusalTable(p *page, tools []*audit.Usage) {
	var rows []row
	total := 0
	for _, tool := range slices.SortedStableFunc(slices.Values(tools), func(a, b *audit.Usage) int { return b.Refusals - a.Refusals }) {
		for _, reason := range slices.Sorted(maps.Keys(tool.RefusedFor)) {
			rows = append(rows, row{cells: []span{{tool.Server, plain}, {tool.Tool, plain}, {spaced(reason), red}, {human.Number(tool.RefusedFor[reason]), plain}}})
		}
		total += tool.Refusals
	}
	if p.heading("Refusals", human.Number(total)); rows != nil {
		p.table([]column{{title: "server"}, {title: "tool"}, {title: "reason"}, {title: "times", right: true}}, rows)
	}
}

const hourFormat = "2006-01-02 15:04"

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
		period.Calls, period.Errors, period.Refusals = period.Calls+hour.Calls, period.Errors+hour.Errors, period.Refusals+hour.Refusals
	}
	return periods
}
