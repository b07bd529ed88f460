package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// clientFigures is the number of clients that get a figure at the top of a page.
const clientFigures = 4

// usualProviders holds the clients that are made for one provider's models.
var usualProviders = map[string]string{"claude-code": "anthropic", "claude-desktop": "anthropic", "codex": "openai", "gemini-cli": "gemini"}

// pricedClient is what a client loads, and what its every turn costs on each model.
type pricedClient struct {
	loading.Client
	// Total shadows the client's own field, so that what was not measured is not reported as zero.
	Total *int        `json:"total_every_turn,omitzero"`
	Costs []cost.Cost `json:"costs,omitzero"`
}

func priceClients(clients []loading.Client, pricing cost.Pricing) (priced []pricedClient) {
	for _, client := range clients {
		next := pricedClient{Client: client}
		if next.isMeasured() {
			next.Total = &client.TotalEveryTurn
		}
		for i := 0; next.Total != nil && i < len(pricing.Models); i++ {
			// A client's own tools bring the tool-use prompt, so the setup does not add it.
			row := pricing.Models[i].ExactCost(client.TotalEveryTurn, 0, pricing.Turns)
			row.Exact = false
			next.Costs = append(next.Costs, row)
		}
		priced = append(priced, next)
	}
	return priced
}

// isMeasured is false if all that could weigh anything is unknown.
func (c pricedClient) isMeasured() bool {
	return c.Load != nil || c.TotalEveryTurn > 0 || len(c.Unmeasured) == 0
}

// total formats the client's tokens, with a plus sign if a server was not measured.
func (c pricedClient) total() string {
	return human.Number(c.TotalEveryTurn) + formats.If(len(c.Unmeasured) > 0, "+")
}

// shownCosts returns every model that the user chose, or else the one default that fits the client.
func (c pricedClient) shownCosts() []cost.Cost {
	if !slices.EqualFunc(c.Costs, cost.DefaultModels, func(row cost.Cost, id string) bool { return row.Model == id }) {
		return c.Costs
	}
	i := max(0, slices.IndexFunc(c.Costs, func(row cost.Cost) bool { return row.Provider == usualProviders[c.ID] }))
	return c.Costs[i : i+1]
}

func (c pricedClient) onDemand() int {
	tokens := cmp.Or(c.Load, &loading.Load{}).OnDemand.Tokens
	for _, kind := range c.Artifacts {
		tokens += kind.OnDemand
	}
	return tokens
}

func heaviestClients(d *formats.Document) []pricedClient {
	clients := priceClients(d.Clients, d.Pricing)
	slices.SortStableFunc(clients, func(a, b pricedClient) int { return b.TotalEveryTurn - a.TotalEveryTurn })
	return clients
}

// addEveryTurn leads with what each client sends. No request carries what several clients load, so there is no sum.
func addEveryTurn(d *formats.Document) {
	clients := heaviestClients(d)
	measured := lists.Filter(clients, pricedClient.isMeasured)
	if len(measured) == 0 {
		d.Figure("Every turn", faint("not measured"), "")
		return
	}
	for _, c := range measured[:min(len(measured), clientFigures)] {
		note := "tokens"
		if costs := c.shownCosts(); costs != nil {
			note += " · " + dollars(&costs[0].USDPerSession) + " a session"
		}
		d.Figure("Every turn in "+c.ID, "~"+c.total(), note)
	}
	s := d.Section(formats.Top, "Every turn", "the tokens that this setup adds to each request, by client")
	addClientLoads(s, clients)
	addClientPrices(s, measured)
	s.Note(estimatesNote, "Every turn is the sum of the servers' tools and instructions, the instruction files,",
		"and the listings of skills, commands and subagents. A deferred tool may still cost its name.", sessionNote(d.Pricing))
}

func addClientLoads(s *formats.Section, clients []pricedClient) {
	table := s.Table(names("CLIENT", 0), numbers("EVERY TURN"), untitled,
		numbers("servers"), numbers("files"), numbers("listings"), numbers("ON DEMAND"))
	for _, c := range clients {
		unmeasured := formats.CountedIfAny(len(c.Unmeasured), "server", " not measured")
		if !c.isMeasured() {
			table.Row(bold(c.ID), dash, "", dash, dash, dash, dash).Note(yellow(unmeasured))
			continue
		}
		load, files, listings := cmp.Or(c.Load, &loading.Load{}), 0, 0
		servers := formats.Plain.Of(load.EveryTurn.Tokens)
		for _, kind := range c.Artifacts {
			if kind.Kind == sdk.KindInstructions {
				files += kind.EveryTurn
			} else {
				listings += kind.EveryTurn
			}
		}
		if c.Load == nil && unmeasured != "" {
			servers = dash
		}
		bar := formats.Info.Bar(c.TotalEveryTurn, clients[0].TotalEveryTurn, 10)
		row := table.Row(bold(c.ID), bold(c.total()), bar, servers, files, listings, faint(c.onDemand()))
		if c.Load != nil {
			row.Note(faint(toolsOf(load)))
		}
		if unmeasured != "" {
			row.Note(yellow(unmeasured))
		}
	}
}

// toolsOf says what a client does with its tools, and why.
func toolsOf(load *loading.Load) string {
	return formats.Joined(" · ", load.Rule+formats.If(load.Assumed, " (assumed)"),
		formats.CountedIfAny(load.EveryTurn.Tools, "tool", " sent"),
		formats.CountedIfAny(load.OnDemand.Tools, "tool", " deferred"),
		formats.CountedIfAny(load.Filtered.Tools, "tool", " filtered out"))
}

func addClientPrices(s *formats.Section, clients []pricedClient) {
	table := s.Table(names("CLIENT", 11), names("MODEL", 5), numbers("WINDOW"), numbers("REQUEST"), numbers("SESSION"), numbers("cached"))
	for _, c := range clients {
		for _, row := range c.shownCosts() {
			table.Row(bold(c.ID), row.Model, windowShare(row), dollars(&row.USDPerRequest),
				bold(dollars(&row.USDPerSession)), faint(dollars(row.USDPerSessionCached)))
		}
	}
}

func sessionNote(pricing cost.Pricing) string {
	note := fmt.Sprintf("A session is %s. Prices: %s.", human.Counted(pricing.Turns, "request"), pricing.Source)
	return formats.If(len(pricing.Models) > 0, note)
}

// addAllTools weighs the servers of all clients together, as budgets do. It neither prices them nor gives them a share of a window.
func addAllTools(d *formats.Document, servers *formats.Section) {
	if d.Badge.Label = contextTax; d.Totals() == nil {
		return
	}
	exact := exactTotals(d.Inventory.Servers, nil)
	addBadge(d, addWeights(d, d.Served(), weightJSON{Exact: exact}))
	d.Weights.Title = "The tools of all servers"
	servers.Note(append([]string{"Budgets count all these tools, whichever client loads them and when."}, exactNotes(exact)...)...)
}
