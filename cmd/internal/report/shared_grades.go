package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var toneColors = map[formats.Tone]string{formats.Good: "green", formats.Warn: "yellow", formats.Bad: "red"}

// Shared returns the report for the formats that leave the terminal. The inventory is the one that was analyzed.
func (a *Analysis) Shared(inventory *sdk.Inventory) *formats.Report {
	shared := &formats.Report{
		Title: a.title(), Subtitle: a.load(), Warnings: a.Server.Warnings, Badge: formats.Badge{Label: gradeLabel},
		Grade:   &formats.Grade{Letter: "–", Caption: "not graded", Tone: formats.Muted},
		Weights: formats.Weights{Title: windowTitle, ToolsTitle: "Tools", Note: weightsNote(a.Exact), Parts: []string{"Of prose"}, Windows: windowsOf(a.Costs)},
		Lead:    record(titled("Grade"), a.dimensions, a.fixTable, a.probe), Sections: record(a.injectors, a.phases, a.results),
	}
	if score := a.Grade.Score; score != nil && a.Grade.Letter != nil {
		shared.Grade = &formats.Grade{Letter: *a.Grade.Letter, Caption: fmt.Sprintf("%.1f of 100", *score), Score: score, Tone: toneOf(scoreStyle(*score))}
		shared.Badge.Message, shared.Badge.Color = fmt.Sprintf("%s (%.1f)", *a.Grade.Letter, *score), toneColors[shared.Grade.Tone]
	}
	server, descriptions := formats.Server{Name: a.Server.Name}, descriptionsOf(inventory)
	for _, tool := range a.Tools {
		parts := []string{human.Number(tool.ProseTokens)}
		if a.Phases != nil {
			parts = append(parts, strings.Join(tool.Phases, ", "))
		}
		server.Tools = append(server.Tools, formats.Tool{Name: tool.Name, Description: descriptions[tool.Name], Tokens: *cmp.Or(tool.Exact, &tool.Tokens), Parts: parts})
	}
	if shared.Servers = []formats.Server{server}; a.Phases != nil {
		shared.Weights.Title, shared.Weights.Parts = "The tools of all phases", append(shared.Weights.Parts, "Phases")
	}
	gains := map[string]float64{}
	for _, fix := range a.Fixes {
		gains[fix.Check] = fix.Gain
	}
	// What is high comes first, though it is not in the score. Then they go as the fixes do.
	findings := slices.SortedStableFunc(slices.Values(a.Findings), func(x, y findingJSON) int {
		return cmp.Or(y.Severity.Rank()/sdk.High.Rank()-x.Severity.Rank()/sdk.High.Rank(), cmp.Compare(gains[y.Check], gains[x.Check]), cmp.Compare(x.Check, y.Check), cmp.Compare(y.Cost, x.Cost))
	})
	addVerdict(shared, inventory, a.Checks, append(findings, a.Waived...), a.Packs)
	shared.Footer = append(shared.Footer, "fingerprint "+a.Fingerprint)
	tax := formats.Figure{Label: "Token tax", Value: human.Number(a.Headline.Tokens), Note: "with each request"}
	shared.Figures = append(append([]formats.Figure{tax}, costFigures(a.Costs)...), findingsFigure(shared))
	return shared
}

const gradeLabel = "MCP grade"

// SharedUngraded stands for the analysis of a server that was not measured.
func (r *Report) SharedUngraded() *formats.Report {
	shared := r.SharedWeigh()
	shared.Badge.Label = gradeLabel
	return shared
}

func descriptionsOf(inventory *sdk.Inventory) map[string]string {
	descriptions := map[string]string{}
	for _, tool := range inventory.Servers[0].Tools {
		descriptions[tool.Name] = tool.Description
	}
	return descriptions
}

// fixTable leaves the findings themselves to the format.
func (a *Analysis) fixTable(p *page) {
	titles, counts := map[string]string{}, map[string]int{}
	for _, check := range a.Checks {
		titles[check.ID] = check.Title
	}
	for _, finding := range a.Findings {
		counts[finding.Check]++
	}
	var rows []row
	for _, fix := range a.Fixes {
		rows = append(rows, row{cells: []span{
			{fix.Check, bold}, {titles[fix.Check], plain}, {spaced(fix.Dimension), faint}, {human.Number(counts[fix.Check]), plain}, {fmt.Sprintf("+%.1f", fix.Gain), green.Bold(true)},
		}})
	}
	if rows != nil {
		p.heading("Fixes", "the greatest gain first")
		p.table([]column{{title: "CHECK"}, {title: "FAULT"}, {title: "DIMENSION"}, {title: "FINDINGS", right: true}, {title: "GAIN", right: true}}, rows)
	}
}

// Shared returns the card for the formats that leave the terminal. The inventory is the one that was judged.
func (c *Card) Shared(inventory *sdk.Inventory) *formats.Report {
	band := c.Band.String()
	shared := &formats.Report{
		Title: c.ServerName, Subtitle: human.Counted(c.ToolCount, "tool"), Lead: record(titled("Layers"), c.layerTable),
		Grade:   &formats.Grade{Letter: c.Letter, Caption: band, Tone: toneOf(bandStyles[band])},
		Badge:   formats.Badge{Label: "MCP scorecard", Message: fmt.Sprintf("%s (%s)", band, c.Letter), Color: strings.ToLower(band)},
		Weights: formats.Weights{Title: windowTitle, ToolsTitle: "Tools", Note: "Tokens are cl100k_base counts.", Parts: []string{"Name", "Description", "Schema"}},
	}
	server, descriptions := formats.Server{Name: c.ServerName}, descriptionsOf(inventory)
	for _, layer := range c.Layers {
		for _, tool := range layer.PerTool {
			parts := []string{human.Number(tool.NameTokens), human.Number(tool.Description), human.Number(tool.Schema)}
			server.Tools = append(server.Tools, formats.Tool{Name: tool.Name, Description: descriptions[tool.Name], Tokens: tool.Total, Parts: parts})
		}
		if layer.Tokens != nil {
			shared.Figures = []formats.Figure{{Label: "Footprint", Value: human.Number(*layer.Tokens), Note: "cl100k tokens"}}
		}
	}
	findings := slices.SortedStableFunc(slices.Values(c.Findings), func(a, b findingJSON) int { return b.Severity.Rank() - a.Severity.Rank() })
	shared.Servers = []formats.Server{server}
	addVerdict(shared, inventory, c.Checks, append(findings, c.Waived...), nil)
	shared.Figures = append(shared.Figures, findingsFigure(shared))
	return shared
}
