package report

import (
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// eagerClient is a client that sends every tool, so that a saving on the definitions is a saving on each request.
const eagerClient = "a client that sends every tool"

// clientSaving is in the tokens that the servers add to each request of one client, and in dollars a session on its model.
type clientSaving struct {
	Client  string   `json:"client"`
	Servers []string `json:"servers"`
	saving
	Model     string    `json:"model,omitempty"`
	Rule      string    `json:"rule"`
	Assumed   bool      `json:"assumed"`
	Costs     []costRow `json:"costs,omitempty"`
	shown     []costRow
	deferring int // the tokens that its deferred tools lose
}

type costRow struct {
	Before cost.Cost `json:"before"`
	After  cost.Cost `json:"after"`
}

func (r costRow) saved() float64 { return roundTo(r.Before.USDPerSession-r.After.USDPerSession, 1e6) }

func costRows(before, after []cost.Cost) (rows []costRow) {
	for i := range before {
		rows = append(rows, costRow{before[i], after[i]})
	}
	return rows
}

// clientSavings returns the savings, the greatest first. A saving is negative if smaller tools make the client stop deferring them.
func (f *Fix) clientSavings() []clientSaving {
	all := []clientSaving{}
	for _, loads := range f.Clients {
		priced := priceClients([]loading.Client{loads.Before, loads.After}, f.Pricing)
		before, after := priced[0], priced[1]
		s := clientSaving{
			Client: before.ID, Servers: before.Servers, Rule: after.Rule, Assumed: before.Assumed || after.Assumed,
			saving: savingOf(before.TotalEveryTurn, after.TotalEveryTurn),
			Costs:  costRows(before.Costs, after.Costs), shown: costRows(before.shownCosts(), after.shownCosts()),
		}
		if after.OnDemand.Tools > 0 {
			s.deferring = before.OnDemand.Tokens - after.OnDemand.Tokens
		}
		if s.shown != nil {
			s.Model, s.Dollars = s.shown[0].Before.Model, new(s.shown[0].saved())
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b clientSaving) int { return b.Saved - a.Saved })
	return all
}

// addClientSavings lists each client's saving, and prices only those that change.
func (f *Fix) addClientSavings(d *formats.Document) *formats.Section {
	s, clients := d.Section(formats.Rest, "Saved", "the tokens of these servers on each request, by client"), f.clientSavings()
	table := s.Table(names("CLIENT", 0), numbers("BEFORE"), numbers("AFTER"), numbers("SAVED"), numbers(""))
	for _, c := range clients {
		saved, share := green(c.Saved), fmt.Sprintf("%.0f%%", c.Percent)
		if c.Saved == 0 {
			saved, share = faint("nothing"), ""
		} else if c.Saved < 0 {
			saved, share = yellow(human.Number(-c.Saved)+" more"), ""
		}
		table.Row(bold(c.Client), c.Before, c.After, saved, faint(share)).Note(faint(formats.Joined(" · ",
			c.Rule+formats.If(c.Assumed, " (assumed)"), formats.If(c.deferring > 0, human.Number(c.deferring)+" fewer tokens on demand"))))
	}
	table = s.Table(names("CLIENT", 11), names("A SESSION ON", 12), numbers("BEFORE"), numbers("AFTER"), numbers("SAVED"))
	for _, c := range lists.Filter(clients, func(c clientSaving) bool { return c.Saved > 0 }) {
		for _, row := range c.shown {
			table.Row(append([]any{bold(c.Client)}, row.cells()...)...)
		}
	}
	return s
}

func (r costRow) cells() []any {
	return []any{r.Before.Model, dollars(&r.Before.USDPerSession), dollars(&r.After.USDPerSession), green(dollars(new(r.saved())))}
}

// ofUnknownClients returns the part of the fix to which no known client's rules apply.
func (f *Fix) ofUnknownClients() *Fix {
	part := *f.Fix
	part.Servers = lists.Filter(f.measured(), func(server advice.Trimmed) bool { return !server.HasClient })
	return &Fix{&part}
}

func (f *Fix) addEagerSaving(d *formats.Document, whose string) *formats.Section {
	total := f.total()
	s := d.Section(formats.Rest, "Saved"+whose,
		fmt.Sprintf("%s of %s tokens on each request (%.1f%%)", human.Number(total.Saved), human.Number(total.Before), total.Percent))
	s.Item("This is for " + eagerClient + "." + f.ofMedian(" The median server saves %.1f%%."))
	table := s.Table(names("A SESSION ON", 12), numbers("BEFORE"), numbers("AFTER"), numbers("SAVED"))
	for _, row := range f.eagerCosts() {
		table.Row(row.cells()...)
	}
	return s
}

func (f *Fix) eagerCosts() (rows []costRow) {
	before, after := f.totals()
	for _, model := range f.Models {
		rows = append(rows, costRow{model.Cost(before, f.Turns), model.Cost(after, f.Turns)})
	}
	return rows
}

func (f *Fix) addSavings(d *formats.Document) {
	var s *formats.Section
	if len(f.Clients) > 0 {
		s = f.addClientSavings(d)
	}
	ofTools := ""
	if rest := f.ofUnknownClients(); len(rest.Servers) > 0 {
		if s = rest.addEagerSaving(d, formats.If(s != nil, " on other servers")); f.Models != nil {
			ofTools = "; a tool's is on " + f.Models[0].ID
		}
	}
	s.Note(estimatesNote, formats.If(f.Models != nil,
		fmt.Sprintf("A session is %s, without caching%s. Prices: %s.", human.Counted(f.Turns, "request"), ofTools, f.Source)))
}
