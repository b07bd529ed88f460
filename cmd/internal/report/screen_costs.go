package report

import (
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// costForms are the ways in which the screen tells what a setup costs, each longer than the last.
type costForms struct {
	heading []string
	tight   func(rows int) []string
	usual   [][]string
	// full is for a small setup, and may be nil.
	full []string
}

func (b *budget) costForms() costForms {
	if len(b.Clients) > 0 {
		return b.clientCosts()
	}
	var forms costForms
	var blocks, artifacts []formats.Block
	if everyTurn := human.Number(weightOfAll(b.Inventory.Artifacts).EveryTurn); len(b.Inventory.Artifacts) > 0 {
		artifacts = append(artifacts,
			formats.Paragraph(2, 2, "Artifacts add ", bold("~"+everyTurn), " tokens to every turn, in a client that loads them all."))
	}
	if sections := b.sectionsOf(addContextTax); sections != nil {
		tax := sections[0]
		forms.heading, forms.full = b.heading(tax.Title, tax.Remark), b.draw(slices.Concat(tax.Blocks, artifacts)...)
		for _, row := range (pricedClient{Costs: weigh(&b.Result).Costs}).shownCosts() {
			blocks = append(blocks, formats.Paragraph(2, 2, bold(dollars(&row.USDPerSession)),
				fmt.Sprintf(" for a session of %s on %s", human.Counted(row.Turns, "request"), row.Model)))
		}
	}
	forms.tight = func(rows int) []string { return b.list(rows, 2, slices.Concat(blocks, artifacts)) }
	return forms
}

func (b *budget) clientCosts() costForms {
	clients := heaviestClients(b.Document)
	if !slices.ContainsFunc(clients, pricedClient.isMeasured) {
		return costForms{tight: func(int) []string { return nil }}
	}
	var items []formats.Span
	for _, c := range clients {
		text := c.ID + " not measured"
		if c.isMeasured() {
			text = c.ID + " " + c.total()
		}
		if costs := c.shownCosts(); costs != nil {
			text += " " + dollars(&costs[0].USDPerSession)
		}
		items = append(items, formats.Plain.Of(text))
	}
	price := formats.If(len(b.Pricing.Models) > 0, ", and the price of "+human.Counted(b.Pricing.Turns, "request"))
	return costForms{
		heading: b.heading("Every turn", "estimated tokens in each request"+price),
		tight:   func(rows int) []string { return b.flow(rows, formats.Span{}, " | ", items) },
		usual:   [][]string{b.clientTable(clients, 1, false), b.clientTable(clients, screenRows, false)},
		full:    b.clientTable(clients, screenRows, true),
	}
}

// clientTable has at most this many models for each client. In full, it says how each loads its tools.
func (b *budget) clientTable(clients []pricedClient, models int, isFull bool) []string {
	var s formats.Section
	table := s.Table(names("CLIENT", 0), numbers("TOKENS"), untitled, numbers("ON DEMAND"), numbers("PRICE"), names("MODEL", 5))
	if len(b.Pricing.Models) == 0 {
		table.Columns[4], table.Columns[5] = untitled, untitled
	}
	for _, c := range clients {
		if !c.isMeasured() {
			table.Row(bold(c.ID), dash, yellow("not measured"))
			continue
		}
		cells := []any{bold(c.ID), bold(c.total()), formats.Info.Bar(c.TotalEveryTurn, clients[0].TotalEveryTurn, 10), faint(c.onDemand())}
		row := table.Row(cells...)
		costs, _ := formats.Some(c.shownCosts(), models)
		for i, cost := range costs {
			if i > 0 {
				row = table.Row(bold(c.ID))
			}
			row.Cells[4], row.Cells[5] = bold(dollars(&cost.USDPerSession)), faint(cost.Model)
		}
		if isFull && c.Load != nil {
			row.Note(faint(toolsOf(c.Load)))
		}
	}
	return b.draw(s.Blocks...)
}

// sectionsOf returns what a function adds to the long report.
func (b *budget) sectionsOf(add func(*formats.Document)) []*formats.Section {
	d := &formats.Document{Result: b.Result}
	add(d)
	return d.Sections
}

// heaviestServers is one line.
func (b *budget) heaviestServers() []string {
	var items []formats.Span
	for _, server := range heaviestFirst(b.Inventory.Servers) {
		if tokens := headlineOf(server); tokens >= 0 {
			items = append(items, faint(formats.Shortened(server.Name, 24)+" "+human.Number(tokens)))
		}
	}
	return b.flow(1, faint("Heaviest servers: "), ", ", items)
}

// serverTable leaves it to another place to say why a server was not measured.
func (b *budget) serverTable() []string {
	sections := b.sectionsOf(func(d *formats.Document) { addServers(d) })
	if sections == nil {
		return nil
	}
	for i, server := range heaviestFirst(b.Inventory.Servers) {
		if headlineOf(server) < 0 {
			server.Error = ""
			sections[0].Blocks[0].Table.Rows[i].Notes = serverNotes(&b.Result, server)
		}
	}
	return b.draw(sections[0].Blocks...)
}
