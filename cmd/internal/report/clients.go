package report

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
)

func (r *Report) clientTable(p *page) {
	if !slices.ContainsFunc(r.Clients, func(client loading.Client) bool { return client.Load != nil }) {
		return
	}
	var rows []row
	for _, client := range r.Clients {
		cells := []span{{client.ID, bold}, {"–", faint}, {"–", faint}, {"–", faint}, {"–", faint}, {"–", faint}}
		if client.Load != nil {
			cells = append(cells[:1],
				span{human.Number(client.EveryTurn.Tokens), bold}, span{human.Number(client.EveryTurn.Tools), plain},
				span{human.Number(client.OnDemand.Tokens), plain}, span{human.Number(client.OnDemand.Tools), plain},
				span{human.Counted(client.Filtered.Tools, "tool"), faint})
		}
		rows = append(rows, row{cells, func() { p.paragraph(4, 2, span{clientNote(client), faint}) }})
	}
	p.heading("By client", "tokens after each client's own filters")
	p.blank()
	p.table([]column{
		{title: "CLIENT"}, {title: "EVERY TURN", right: true}, {title: "tools", right: true},
		{title: "ON DEMAND", right: true}, {title: "tools", right: true}, {title: "FILTERED OUT", right: true},
	}, rows)
	p.blank()
	p.paragraph(2, 0, span{"Every turn includes server instructions, and the names of deferred tools.", faint})
}

func clientNote(client loading.Client) string {
	unmeasured := human.Counted(len(client.Unmeasured), "server") + " not measured"
	if client.Load == nil {
		return unmeasured
	}
	note := client.Rule
	if client.Assumed {
		note += " (assumed)"
	}
	if len(client.Unmeasured) > 0 {
		note += " · " + unmeasured
	}
	return note
}
