package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// WeighText returns the terminal report on one server, or "" if it was not measured.
func (r *Report) WeighText(style Style) string {
	p := &page{Style: style}
	server := r.Served()[0]
	if server.Status != sdk.StatusOK {
		return ""
	}
	p.heading(server.Name, human.Counted(len(server.Tools), "tool"))
	r.serverNotes(p, server)

	p.blank()
	toolWeights(p, server)

	if others := otherWeights(server); others != "" {
		p.paragraph(2, 2, span{others, faint})
	}
	r.contextTax(p)
	r.findings(p)
	return p.String()
}

// otherWeights is "" if the server has only tools.
func otherWeights(server sdk.Server) string {
	var others []string
	if count := len(server.Resources); count > 0 {
		others = append(others, fmt.Sprintf("%s (%s)", human.Counted(count, "resource"), human.Counted(server.OtherTokens.Resources, "token")))
	}
	if count := len(server.Prompts); count > 0 {
		others = append(others, fmt.Sprintf("%s (%s)", human.Counted(count, "prompt"), human.Counted(server.OtherTokens.Prompts, "token")))
	}
	if others == nil {
		return ""
	}
	return "Not in the total: " + strings.Join(others, " and ")
}

func toolWeights(p *page, server sdk.Server) {
	weight := func(tool sdk.Tool) int { return *cmp.Or(cost.ExactTokens(server, tool), &tool.Tokens.Anthropic) }
	tools := slices.SortedStableFunc(slices.Values(server.Tools), func(a, b sdk.Tool) int { return weight(b) - weight(a) })
	columns := []column{{title: "TOOL", shrinksTo: 16}, {title: "ANTHROPIC", right: true}, {title: "OPENAI", right: true}, {title: "GEMINI", right: true}, {}}
	cells := func(name, exact span, tokens sdk.Tokens) []span {
		if exactOf(server) != nil {
			return []span{name, exact, {human.Number(tokens.Anthropic), faint}}
		}
		return []span{name, {human.Number(tokens.Anthropic), name.style}, {human.Number(tokens.OpenAI), name.style}, {human.Number(tokens.Gemini), name.style}}
	}
	var total span
	if exact := exactOf(server); exact != nil {
		total, columns = span{human.Number(exact.Tokens), bold}, []column{columns[0], {title: "EXACT", right: true}, {title: "ESTIMATE", right: true}, {}}
	}
	var rows []row
	for _, tool := range tools {
		rows = append(rows, row{cells: append(cells(span{tool.Name, plain}, exactCell(cost.ExactTokens(server, tool)), tool.Tokens), span{bar(weight(tool), weight(tools[0]), 12), cyan})})
	}
	p.table(columns, append(rows, row{}, row{cells: cells(span{"Total", bold}, total, *server.Tokens)}))
}
