package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func rateText(rate *sdk.Rate) string {
	if rate == nil {
		return "not measured"
	}
	return fmt.Sprintf("%.0f%% (%.0f-%.0f%%)", 100*rate.Value, 100*rate.Low, 100*rate.High)
}

func toolOrNone(name string) string { return cmp.Or(name, "(no tool)") }

func (a *Analysis) probe(p *page) {
	probe := a.Probe
	if probe == nil {
		return
	}
	p.heading("Probe", probe.Model+" on "+probe.Queries+" queries")
	var rows []row
	for i, rate := range []*sdk.Rate{probe.Accuracy, probe.Distraction} {
		cells := []span{{[]string{"picks the right tool", "fires on off-domain tasks"}[i], plain}, {rateText(rate), bold}}
		if rate != nil {
			cells = append(cells, span{human.Number(rate.Samples), plain}, span{human.Number(rate.Queries), plain})
		}
		rows = append(rows, row{cells: cells})
	}
	p.table([]column{{}, {title: "RATE (95% INTERVAL)", right: true}, {title: "SAMPLES", right: true}, {title: "QUERIES", right: true}}, rows)
	if probe.Failed > 0 {
		p.paragraph(2, 2, span{fmt.Sprintf("%d of %d calls failed, and are in no figure: %s", probe.Failed, probe.Calls, probe.Error), yellow})
	}
	if probe.Queries == "proxy" {
		note := fmt.Sprintf("The queries were made up from the tools, %d of them from a name alone. Your own, with --queries, tell more.", probe.FromNames)
		p.paragraph(2, 0, span{note, faint})
	}
	rows = nil
	mistakes := slices.DeleteFunc(slices.Clone(probe.Choices), func(choice sdk.Choice) bool { return choice.Correct })
	for i, choice := range mistakes {
		if !p.Verbose && i == toolsShown {
			rows = append(rows, row{cells: []span{{fmt.Sprintf("and %s more", human.Number(len(mistakes)-i)), faint}}})
			break
		}
		rows = append(rows, row{cells: []span{{toolOrNone(choice.Expected), plain}, {toolOrNone(choice.Chosen), yellow}, {human.Number(choice.Count), plain}}})
	}
	if rows != nil {
		p.blank()
		p.table([]column{{title: "EXPECTED", shrinksTo: 20}, {title: "CHOSEN", shrinksTo: 20}, {title: "TIMES", right: true}}, rows)
	}
}
