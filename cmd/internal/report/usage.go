package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// UsageDocument returns the JSON report of usage.
func UsageDocument(summary *usage.Summary) any {
	return struct {
		SchemaVersion int `json:"schema_version"`
		*usage.Summary
	}{SchemaVersion, summary}
}

// UsageText returns the terminal report of usage.
func UsageText(summary *usage.Summary, style Style) string {
	var d formats.Document
	say := func(texts ...string) {
		s := d.Section(formats.TerminalOnly, "", "")
		for _, text := range slices.DeleteFunc(texts, func(text string) bool { return text == "" }) {
			s.Add(formats.Paragraph(0, 0, text))
		}
	}
	say(usagePeriod(summary))
	if len(summary.Servers) > 0 {
		usageTable(d.Section(formats.TerminalOnly, "", ""), "server and tool", summary.Servers, style.Verbose)
	}
	if len(summary.Skills) > 0 {
		usageTable(d.Section(formats.TerminalOnly, "", ""), "skill", summary.Skills, style.Verbose)
	}
	if projects := usageByProject(summary); len(projects) > 0 {
		table := d.Section(formats.TerminalOnly, "", "").Table(names("project", 20), numbers("calls"), numbers("result tokens"))
		shown, more := mostUsed(projects, style.Verbose)
		for _, project := range shown {
			table.Row(project.Name, human.Number(project.Calls), human.Number(project.ResultTokens))
		}
		if more != "" {
			table.Row(faint(more), "", "")
		}
	}
	isAbsent := func(row *usage.Row) bool { return !row.IsConfigured }
	if notes := []string{
		formats.If(slices.ContainsFunc(slices.Concat(summary.Servers, summary.Skills), isAbsent), "* Not in the setup of this directory."),
		unknownUse(summary.Unknown),
		formats.If(summary.TornRecords+summary.UnknownRecords > 0, fmt.Sprintf("Passed over: %s, and %s of unknown shape.",
			human.Counted(summary.TornRecords, "torn line"), human.Number(summary.UnknownRecords))),
		formats.If(len(summary.Conversations) > 0, "To see what the unused tools cost, run mcp-checkup."),
	}; strings.Join(notes, "") != "" {
		say(notes...)
	}
	return d.Text(style)
}

func usagePeriod(summary *usage.Summary) string {
	var clients []string
	for _, client := range slices.Sorted(maps.Keys(summary.Conversations)) {
		clients = append(clients, human.Counted(summary.Conversations[client], "conversation")+" in "+client)
	}
	switch since := localDate(&summary.Since); {
	case clients != nil:
		return "Since " + since + ": " + strings.Join(clients, ", ") + "."
	case len(summary.Servers)+len(summary.Skills) > 0:
		return "Since " + since + ":"
	default:
		return "There is no history since " + since + ". It comes from Claude Code, Codex, Gemini CLI and the gateway's audit."
	}
}

func localDate(stamp *string) string {
	if stamp == nil {
		return ""
	}
	parsed, _ := time.Parse(time.RFC3339, *stamp)
	return parsed.Local().Format(time.DateOnly)
}

func usageTable(s *formats.Section, title string, rows []*usage.Row, verbose bool) {
	table := s.Table(names(title, 16), names("client", 0), numbers("calls"), numbers("result tokens"), names("last used", 0))
	add := func(name any, client string, count usage.Count) {
		tokens := formats.If(count.ResultTokens > 0, human.Number(count.ResultTokens))
		table.Row(name, client, human.Number(count.Calls), tokens, localDate(count.LastUsed))
	}
	for _, row := range rows {
		add(bold(row.Name+formats.If(!row.IsConfigured, " *")), row.Client, row.Count)
		shown, more := mostUsed(row.Tools, verbose)
		for _, tool := range shown {
			add("› "+tool.Name, "", tool.Count)
		}
		if more != "" {
			table.Row(faint("› "+more), "", "", "", "")
		}
		if row.OtherUses > 0 {
			add(faint("› prompts and resources"), "", usage.Count{Calls: row.OtherUses})
		}
	}
}

func mostUsed(parts []*usage.Part, verbose bool) (shown []*usage.Part, more string) {
	const most = 8
	if verbose || len(parts) <= most+1 {
		return parts, ""
	}
	return parts[:most], fmt.Sprintf("%d more with --verbose", len(parts)-most)
}

func usageByProject(summary *usage.Summary) []*usage.Part {
	sums := map[string]*usage.Part{}
	for _, row := range slices.Concat(summary.Servers, summary.Skills) {
		for _, project := range row.Projects {
			if sums[project.Name] == nil {
				sums[project.Name] = &usage.Part{Name: project.Name}
			}
			sums[project.Name].Calls += project.Calls
			sums[project.Name].ResultTokens += project.ResultTokens
		}
	}
	return slices.SortedFunc(maps.Values(sums), usage.ByUse)
}

func unknownUse(servers []usage.Loaded) string {
	byClient := map[string][]string{}
	for _, server := range servers {
		byClient[server.Client] = append(byClient[server.Client], server.Name)
	}
	var parts []string
	for _, client := range slices.Sorted(maps.Keys(byClient)) {
		parts = append(parts, strings.Join(byClient[client], ", ")+" in "+client)
	}
	return formats.If(parts != nil, "Use unknown, as no conversation on record had them: "+strings.Join(parts, "; ")+".")
}
