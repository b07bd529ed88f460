package report

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
)

func (r *Report) contextTax(p *page) {
	totals := r.Totals()
	if totals == nil {
		return
	}
	estimate, exact := human.Number(totals.Anthropic+r.overhead()), r.exactTotals()
	notes := []string{"All figures are estimates, from o200k_base counts."}
	if overhead := r.overhead(); overhead > 0 {
		notes = append(notes, fmt.Sprintf("Anthropic's include its tool-use prompt of %d tokens, once.", overhead))
	}
	if exact == nil {
		p.heading("Context tax", "~"+estimate+" tokens before your first message")
	} else {
		p.heading("Context tax", fmt.Sprintf("%s tokens before your first message (estimate ~%s)", human.Number(exact[0].Total), estimate))
		notes = nil
		for _, total := range exact {
			notes = append(notes, fmt.Sprintf("The provider counts %s for %s, with an overhead of %s, once.", human.Number(total.Total), total.Model, human.Number(total.Overhead)))
		}
		notes = append(notes, "All other figures are estimates, from o200k_base counts.")
	}
	if r.Costs != nil {
		p.blank()
		r.costTable(p)
		p.blank()
	}
	instructions := 0
	for _, server := range r.Inventory.Servers {
		if server.OtherTokens != nil {
			instructions += server.OtherTokens.Instructions
		}
	}
	if instructions > 0 {
		notes = append(notes, fmt.Sprintf("Server instructions add %s more.", human.Number(instructions)))
	}
	if r.Costs != nil {
		notes = append(notes, fmt.Sprintf("A session is %s. Prices: %s.", human.Counted(r.Costs[0].Turns, "request"), r.PriceSource))
	}
	p.paragraph(2, 0, span{strings.Join(notes, " "), faint})
}

func windowStyle(percent float64) lipgloss.Style {
	switch {
	case percent >= 25:
		return red
	case percent >= 10:
		return yellow
	}
	return plain
}

func (r *Report) costTable(p *page) {
	var rows []row
	for _, cost := range r.Costs {
		window := span{"n/a", plain}
		if share := cost.ContextPercent; share != nil {
			window = span{fmt.Sprintf("%.2f%%", *share), windowStyle(*share)}
		}
		rows = append(rows, row{cells: []span{
			{cost.Model, plain}, {human.Number(cost.Tokens), plain}, window,
			{dollars(&cost.USDPerRequest), plain}, {dollars(cost.USDPerRequestCached), faint},
			{dollars(&cost.USDPerSession), bold}, {dollars(cost.USDPerSessionCached), faint},
		}})
	}
	p.table([]column{
		{title: "MODEL", shrinksTo: 5}, {title: "TOKENS", right: true}, {title: "WINDOW", right: true},
		{title: "REQUEST", right: true}, {title: "cached", right: true}, {title: "SESSION", right: true}, {title: "cached", right: true},
	}, rows)
}
