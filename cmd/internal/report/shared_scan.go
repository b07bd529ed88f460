package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const windowTitle = "Where the context window goes"

// SharedScan returns the report of scan for the formats that leave the terminal.
func (r *Report) SharedScan() *formats.Report {
	r = r.timeless()
	shared := r.shared()
	shared.Title, shared.Subtitle = "MCP checkup", r.scanRemark()
	if len(r.Inventory.Servers) > 0 {
		shared.Lead = record(titled("Servers"), r.serverTable)
	} else {
		shared.Warnings = append(shared.Warnings, "No MCP servers were found.")
	}
	shared.Sections = record(r.contextTax, r.clientTable)
	for _, err := range r.ConfigErrors {
		shared.Warnings = append(shared.Warnings, "Config not read: "+err.Error)
	}
	for _, skipped := range r.Skipped {
		shared.Footer = append(shared.Footer, skippedText(skipped))
	}
	if r.NoConnect {
		shared.Footer = append(shared.Footer, noConnectNote)
	}
	if len(r.Baselines) > 0 {
		shared.Changes = r.sharedChanges()
	}
	return shared
}

// SharedWeigh is like [Report.SharedScan], for a report on one server.
func (r *Report) SharedWeigh() *formats.Report {
	shared, server := r.shared(), r.Served()[0]
	shared.Title, shared.Subtitle, shared.Sections = server.Name, human.Counted(len(server.Tools), "tool"), record(r.contextTax)
	if server.Status != sdk.StatusOK {
		shared.Subtitle = "not measured"
	}
	shared.Warnings = append(shared.Warnings, r.timeless().warnings(server)...)
	shared.Weights.Parts = []string{"OpenAI", "Gemini"}
	for i, tool := range server.Tools {
		shared.Servers[0].Tools[i].Parts = []string{human.Number(tool.Tokens.OpenAI), human.Number(tool.Tokens.Gemini)}
	}
	if others := otherWeights(server); others != "" {
		shared.Weights.Note += " " + others + "."
	}
	return shared
}

// timeless leaves out how slow this machine was, so that the same servers give the same report.
func (r *Report) timeless() *Report {
	same := *r
	same.SlowStarts = nil
	return &same
}

func (r *Report) shared() *formats.Report {
	shared := &formats.Report{
		Weights:  formats.Weights{Title: windowTitle, ToolsTitle: "Tools", Note: weightsNote(r.exactTotals()), Windows: windowsOf(r.Costs)},
		Warnings: r.WaiverNotes(),
	}
	total := 0
	for _, server := range r.Served() {
		next := sharedServer(server)
		next.IsHeldBack = r.NoConnect && server.Status == sdk.StatusNotStarted
		shared.Servers, total = append(shared.Servers, next), total+next.Tokens()
	}
	verdict := r.verdictJSON()
	addVerdict(shared, r.Inventory, verdict.Checks, slices.Concat(verdict.Findings, verdict.Waived), verdict.Packs)
	shared.Badge.Label = "context tax"
	tax := formats.Figure{Label: "Context tax", Value: "not measured", Tone: formats.Muted}
	if r.Totals() != nil {
		shared.Badge.Message, shared.Badge.Color = human.Number(total)+" tokens", taxColor(total)
		tax = formats.Figure{Label: tax.Label, Value: "~" + human.Number(total+r.overhead()), Note: "tokens before your first message"}
		if exact := r.exactTotals(); exact != nil {
			tax.Value = human.Number(exact[0].Total)
		}
	}
	shared.Figures = append(append([]formats.Figure{tax}, costFigures(r.Costs)...), findingsFigure(shared))
	return shared
}

func taxColor(tokens int) string {
	switch {
	case tokens < 5_000:
		return "green"
	case tokens < 20_000:
		return "yellow"
	case tokens < 40_000:
		return "orange"
	}
	return "red"
}

func weightsNote(exact []ExactTotal) string {
	if exact != nil {
		return "Tokens are the provider's count for " + exact[0].Model + "."
	}
	return "Tokens are o200k_base estimates, in Anthropic's request format."
}

func sharedServer(server sdk.Server) formats.Server {
	shared := formats.Server{Name: server.Name}
	if server.Status != sdk.StatusOK {
		shared.Error = cmp.Or(server.Error, spaced(server.Status))
	}
	for _, tool := range server.Tools {
		shared.Tools = append(shared.Tools, formats.Tool{Name: tool.Name, Description: tool.Description, Tokens: *cmp.Or(cost.ExactTokens(server, tool), &tool.Tokens.Anthropic)})
	}
	return shared
}

func windowsOf(costs []cost.Cost) (windows []formats.Window) {
	for _, row := range costs {
		if row.ContextPercent != nil {
			windows = append(windows, formats.Window{Model: row.Model, Percent: *row.ContextPercent})
		}
	}
	return windows
}

// costFigures are those of the first model.
func costFigures(costs []cost.Cost) (figures []formats.Figure) {
	if len(costs) == 0 {
		return nil
	}
	first := costs[0]
	if used := first.ContextPercent; used != nil {
		figures = append(figures, formats.Figure{Label: "Context window", Value: fmt.Sprintf("%.2f%%", *used), Note: "of " + first.Model, Tone: toneOf(windowStyle(*used))})
	}
	return append(figures, formats.Figure{Label: "Session cost", Value: dollars(&first.USDPerSession), Note: human.Counted(first.Turns, "request") + ", uncached"})
}

func (r *Report) sharedChanges() *formats.Changes {
	changes := &formats.Changes{Against: strings.Join(r.Baselines, " and ")}
	for _, drift := range r.Drift {
		changes.Tokens += drift.Growth
		changes.Items = append(changes.Items, formats.Change{Summary: drift.Summary, Tone: toneOf(driftStyles[drift.Direction()]), Fields: drift.Whole})
	}
	return changes
}

// Shared returns the sums for the formats that leave the terminal.
func (f *Fleet) Shared() *formats.Report {
	r, servers := f.summary()
	shared := &formats.Report{Title: "MCP checkup", Subtitle: f.remark(servers), Badge: formats.Badge{Label: "context tax"}, Warnings: r.WaiverNotes()}
	shared.Sections = record(titled("Servers"), func(p *page) { f.serverTable(p, servers) })
	positions := map[string]int{} // findings do not tell two versions apart
	for _, server := range servers {
		next := formats.Server{Name: server.Name}
		if server.Failed > 0 {
			next.Error = server.failure()
		} else if server.MostTokens == nil {
			next.Error, next.IsHeldBack = "not started", true
		}
		if i, isKnown := positions[server.Name]; !isKnown {
			positions[server.Name], shared.Servers = len(shared.Servers), append(shared.Servers, next)
		} else if server.Failed > 0 {
			shared.Servers[i] = next
		}
	}
	if f.unreadable.Count > 0 {
		shared.Warnings = append(shared.Warnings, "Not read: "+f.unreadable.String())
	}
	verdict := r.verdictJSON()
	addVerdict(shared, r.Inventory, verdict.Checks, verdict.Findings, verdict.Packs)
	shared.Figures = []formats.Figure{{Label: "Inventories", Value: human.Number(f.judged)}, {Label: "Servers", Value: human.Number(len(servers))}, findingsFigure(shared)}
	return shared
}
