package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Fix shows what trimming saves.
type Fix struct{ *advice.Fix }

// saving is in Anthropic-format tokens, as budgets are, and in dollars a session on the first model.
type saving struct {
	Before  int      `json:"before"`
	After   int      `json:"after"`
	Saved   int      `json:"saved"`
	Percent float64  `json:"saved_pct"`
	Dollars *float64 `json:"usd_saved_per_session,omitempty"`
}

func savingOf(before, after int) saving {
	s := saving{Before: before, After: after, Saved: before - after}
	if before > 0 {
		s.Percent = roundTo(100*float64(s.Saved)/float64(before), 10)
	}
	return s
}

func roundTo(value, parts float64) float64 { return math.Round(value*parts) / parts }

// saving is for a client that sends every tool.
func (f *Fix) saving(before sdk.Tokens, after *sdk.Tokens) saving {
	if after == nil {
		after = &sdk.Tokens{}
	}
	s := savingOf(before.Anthropic, after.Anthropic)
	if f.Models != nil {
		s.Dollars = new(f.Models[0].Saving(before, *after, f.Turns))
	}
	return s
}

func (f *Fix) measured() []advice.Trimmed {
	return slices.DeleteFunc(slices.Clone(f.Servers), func(server advice.Trimmed) bool { return server.ServedTokens == nil })
}

func (f *Fix) totals() (before, after sdk.Tokens) {
	for _, server := range f.measured() {
		before, after = before.Plus(*server.Tokens), after.Plus(*server.ServedTokens)
	}
	return before, after
}

func (f *Fix) total() saving {
	before, after := f.totals()
	return f.saving(before, &after)
}

// medianPercent is what the middle server saves. One large server can decide the total, but not this.
func (f *Fix) medianPercent() float64 {
	var shares []float64
	for _, server := range f.measured() {
		if server.Tokens.Anthropic > 0 {
			shares = append(shares, f.saving(*server.Tokens, server.ServedTokens).Percent)
		}
	}
	if slices.Sort(shares); len(shares) == 0 {
		return 0
	}
	return math.Round(5*(shares[(len(shares)-1)/2]+shares[len(shares)/2])) / 10
}

// ofMedian returns a text with the median in it, or "" for one server.
func (f *Fix) ofMedian(format string) string {
	return formats.If(len(f.measured()) > 1, fmt.Sprintf(format, f.medianPercent()))
}

// bySaving returns a server's tools, the greatest saving first.
func (f *Fix) bySaving(server advice.Trimmed) []sdk.Tool {
	return slices.SortedStableFunc(slices.Values(server.Tools), func(a, b sdk.Tool) int {
		return f.saving(b.Tokens, b.ServedTokens).Saved - f.saving(a.Tokens, a.ServedTokens).Saved
	})
}

// JSON returns the value that fix --json prints.
func (f *Fix) JSON() any {
	type serverRow struct {
		Name    string                   `json:"name"`
		Status  string                   `json:"status"`
		Error   string                   `json:"error,omitempty"`
		Totals  *saving                  `json:"totals,omitempty"`
		Filters []discover.FilterSetting `json:"client_filters,omitempty"`
	}
	type toolRow struct {
		Server string `json:"server"`
		Name   string `json:"name"`
		Hidden bool   `json:"hidden,omitempty"`
		saving
	}
	document := struct {
		SchemaVersion int                `json:"schema_version"`
		Level         string             `json:"keep_descriptions"`
		Servers       []serverRow        `json:"servers"`
		Tools         []toolRow          `json:"tools"`
		Totals        any                `json:"totals"`
		TotalsFor     string             `json:"totals_for"`
		Clients       []clientSaving     `json:"clients"`
		Costs         []costRow          `json:"costs,omitempty"`
		Prices        string             `json:"prices,omitempty"`
		Trial         *advice.LevelTrial `json:"validation,omitempty"`
		Note          string             `json:"note"`
	}{
		SchemaVersion: SchemaVersion, Level: f.Level, Tools: []toolRow{}, Totals: struct{}{},
		Prices: f.Source, Note: estimateNote, Trial: f.Trial,
	}
	document.TotalsFor, document.Clients = eagerClient, f.clientSavings()
	for _, server := range f.Servers {
		row := serverRow{Name: server.Name, Status: server.Status, Error: server.Error, Filters: server.Filters}
		if server.ServedTokens != nil {
			row.Totals = new(f.saving(*server.Tokens, server.ServedTokens))
		}
		document.Servers = append(document.Servers, row)
		for _, tool := range server.Tools {
			saving := f.saving(tool.Tokens, tool.ServedTokens)
			document.Tools = append(document.Tools, toolRow{server.Name, tool.Name, tool.ServedTokens == nil, saving})
		}
	}
	if len(f.measured()) > 0 {
		document.Totals = struct {
			saving
			Median float64 `json:"median_server_saved_pct"`
		}{f.total(), f.medianPercent()}
		document.Costs = f.eagerCosts()
	}
	return document
}

// Text returns the terminal report, or "" if no server was measured.
func (f *Fix) Text(style Style) string {
	d, servers := &formats.Document{}, f.measured()
	if len(servers) == 0 {
		return ""
	}
	for _, server := range servers {
		if table := f.addTools(d, server); len(servers) > 1 {
			table.Usual = 5
		}
	}
	if f.addSavings(d); f.Trial != nil {
		addTrial(d, f.Trial)
	}
	s := d.Section(formats.Rest, "Next", "")
	s.Item(bold("--emit-proxy-config FILE"), " serves this list to your client.")
	s.Item(bold("--emit DIR --emit-pr-text FILE"), " writes it for the server's author.")
	addFilterSettings(d, servers)
	return d.Text(style)
}

func (f *Fix) addTools(d *formats.Document, server advice.Trimmed) *formats.Table {
	table := d.Section(formats.Rest, server.Name, human.Counted(len(server.Tools), "tool")+", trimmed to "+f.Level).
		Table(names("TOOL", 16), numbers("BEFORE"), numbers("AFTER"), numbers("SAVED"), numbers(""))
	// What a tool costs in a known client depends on that client.
	if f.Models != nil && !server.HasClient {
		table.Columns = append(table.Columns, numbers("A SESSION"))
	}
	cells := func(spell func(any) formats.Span, name string, s saving) []any {
		all := []any{
			spell(name), spell(s.Before), spell(s.After), green(s.Saved),
			faint(fmt.Sprintf("%.0f%%", s.Percent)), spell(dollars(s.Dollars)),
		}
		return all[:len(table.Columns)]
	}
	for _, tool := range f.bySaving(server) {
		if row := table.Row(cells(formats.Plain.Of, tool.Name, f.saving(tool.Tokens, tool.ServedTokens))...); tool.ServedTokens == nil {
			row.Cells[2] = faint("hidden")
		}
	}
	table.Sum(cells(bold, "Total", f.saving(*server.Tokens, server.ServedTokens))...)
	return table
}

// addFilterSettings gives the clients that share a setting one entry.
func addFilterSettings(d *formats.Document, servers []advice.Trimmed) {
	var shown []discover.FilterSetting
	for i, server := range servers {
		hidesTools := len(server.Served) < len(server.Tools)
		for _, filter := range server.Filters {
			if len(servers) > 1 && hidesTools {
				filter.Where += " (" + server.Name + ")"
			}
			same := slices.IndexFunc(shown, func(other discover.FilterSetting) bool {
				return other.Setting == filter.Setting && other.Where == filter.Where
			})
			switch {
			case i > 0 && !hidesTools: // one example is enough
			case same < 0:
				shown = append(shown, filter)
			case !strings.Contains(shown[same].Client, filter.Client):
				shown[same].Client += ", " + filter.Client
			}
		}
	}
	s := d.Section(formats.Rest, formats.If(shown != nil, "Hiding tools"), "needs no proxy in these clients")
	for _, filter := range shown {
		s.Item(filter.Client, faint(", in "+filter.Where))
		s.Add(formats.Paragraph(4, 2, cyan(filter.Setting)))
	}
}
