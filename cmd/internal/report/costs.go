package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	estimatesNote = "All figures are estimates, from o200k_base counts."
	contextTax    = "context tax"
)

// exactTotal is a provider's count of all servers, as if one request carried them.
type exactTotal struct {
	Model    string `json:"model"`
	Provider string `json:"provider"`
	Tokens   int    `json:"tokens"`
	Overhead int    `json:"overhead"`
	Total    int    `json:"total"`
}

// exactTotals has an element for each model that has counted, the headline's first. If only is not nil, it counts just those tools.
func exactTotals(servers []sdk.Server, only map[string]bool) (totals []exactTotal) {
	for _, server := range servers {
		for i, exact := range server.Exact {
			if i == len(totals) {
				totals = append(totals, exactTotal{Model: exact.Model, Provider: exact.Provider})
			}
			total := &totals[i]
			if total.Tokens == 0 {
				total.Overhead = exact.Overhead
			}
			if only == nil {
				total.Tokens += exact.Tokens
			}
			for tool := range only {
				total.Tokens += exact.Tools[tool]
			}
			total.Total = total.Tokens + total.Overhead
		}
	}
	return totals
}

func exactCell(tokens *int) formats.Span {
	if tokens != nil {
		return bold(*tokens)
	}
	return red("refused")
}

// overheadOf returns the Anthropic tool-use prompt that goes with the headline figure.
func overheadOf(r *checkup.Result, costs []cost.Cost) int {
	if i := slices.IndexFunc(costs, func(row cost.Cost) bool { return row.Provider == "anthropic" && !row.Exact }); i >= 0 {
		return costs[i].Overhead
	}
	if totals := r.Totals(); totals != nil {
		return cost.UsualOverhead(*totals)
	}
	return 0
}

// addWeights adds the servers' tools and the first model's figures, which only the formats other than the terminal show.
func addWeights(d *formats.Document, servers []sdk.Server, w weightJSON) (total int) {
	d.Weights = formats.Weights{
		Title: "Where the context window goes", ToolsTitle: "Tools",
		Note: "Tokens are o200k_base estimates, in Anthropic's request format.",
	}
	if w.Exact != nil {
		d.Weights.Note = "Tokens are the provider's count for " + w.Exact[0].Model + "."
	}
	for _, server := range servers {
		for _, tool := range server.Tools {
			next := formats.Tool{Server: server.Name, Name: tool.Name, Description: tool.Description, Tokens: tokensOf(server, tool)}
			d.Weights.Tools, total = append(d.Weights.Tools, next), total+next.Tokens
		}
	}
	for i, row := range w.Costs {
		if row.ContextPercent != nil {
			d.Weights.Windows = append(d.Weights.Windows, formats.Window{Model: row.Model, Percent: *row.ContextPercent})
		}
		if i == 0 && row.ContextPercent != nil {
			d.Figure("Context window", windowShare(row), "of "+row.Model)
		}
		if i == 0 {
			d.Figure("Session cost", dollars(&row.USDPerSession), human.Counted(row.Turns, "request")+", uncached")
		}
	}
	return total
}

func tokensOf(server sdk.Server, tool sdk.Tool) int {
	return *cmp.Or(cost.ExactTokens(server, tool), &tool.Tokens.Anthropic)
}

func windowShare(row cost.Cost) formats.Span {
	if row.ContextPercent == nil {
		return formats.Plain.Of("n/a")
	}
	tones := []formats.Tone{formats.Plain, formats.Warn, formats.Bad}
	return tones[passed(*row.ContextPercent, 10, 25)].Of(fmt.Sprintf("%.2f%%", *row.ContextPercent))
}

// passed counts the marks that a value has reached.
func passed[T cmp.Ordered](value T, marks ...T) int {
	return len(lists.Filter(marks, func(mark T) bool { return value >= mark }))
}

func addBadge(d *formats.Document, tokens int) {
	d.Badge.Message, d.Badge.Band = human.Number(tokens)+" tokens", grade.Band(passed(tokens, 5_000, 20_000, 40_000))
}

func exactNotes(totals []exactTotal) (notes []string) {
	for _, total := range totals {
		notes = append(notes, fmt.Sprintf("The provider counts %s for %s, with an overhead of %s, once.",
			human.Number(total.Total), total.Model, human.Number(total.Overhead)))
	}
	return notes
}

// addContextTax says what servers that were named weigh and cost together.
func addContextTax(d *formats.Document) {
	w, totals := weigh(&d.Result), d.Totals()
	if d.Badge.Label = contextTax; totals == nil {
		d.Figure("Context tax", faint("not measured"), "")
		return
	}
	const when = "tokens before your first message"
	overhead := overheadOf(&d.Result, w.Costs)
	figure, aside := "~"+human.Number(totals.Anthropic+overhead), ""
	notes := []string{estimatesNote, formats.If(overhead > 0,
		fmt.Sprintf("Anthropic's include its tool-use prompt of %d tokens, once.", overhead))}
	if w.Exact != nil {
		figure, aside = human.Number(w.Exact[0].Total), " (estimate "+figure+")"
		notes = append(exactNotes(w.Exact), "All other figures are estimates, from o200k_base counts.")
	}
	d.Figure("Context tax", figure, when)
	addBadge(d, addWeights(d, d.Served(), w))

	s := d.Section(formats.Rest, "Context tax", figure+" "+when+aside)
	table := s.Table(names("MODEL", 5), numbers("TOKENS"), numbers("WINDOW"),
		numbers("REQUEST"), numbers("cached"), numbers("SESSION"), numbers("cached"))
	for _, row := range w.Costs {
		table.Row(row.Model, row.Tokens, windowShare(row), dollars(&row.USDPerRequest), faint(dollars(row.USDPerRequestCached)),
			bold(dollars(&row.USDPerSession)), faint(dollars(row.USDPerSessionCached)))
	}
	instructions := 0
	for _, server := range d.Inventory.Servers {
		if server.OtherTokens != nil {
			instructions += server.OtherTokens.Instructions
		}
	}
	s.Note(append(notes, formats.If(instructions > 0, "Server instructions add "+human.Number(instructions)+" more."),
		sessionNote(d.Pricing))...)
}
