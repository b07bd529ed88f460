package report

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/scorecard"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Card is the document of scorecard, with mcp-scorecard's keys.
type Card struct {
	SchemaVersion int                   `json:"schema_version"`
	ServerName    string                `json:"server_name"`
	ToolCount     int                   `json:"tool_count"`
	Letter        string                `json:"overall_grade"`
	Band          scorecard.Band        `json:"overall_band"`
	Layers        map[string]*cardLayer `json:"layers"`
	Tools         []cardTool            `json:"tools,omitzero"`
	Unknown       []sdk.Gap             `json:"unknown,omitzero"`
	Findings      []findingJSON         `json:"findings,omitzero"`
	Waived        []findingJSON         `json:"waived,omitzero"`
	Checks        []checkJSON           `json:"checks,omitzero"`
}

type cardLayer struct {
	Band   scorecard.Band `json:"band"`
	Letter string         `json:"grade"`
	// Incomplete says that gaps in the source keep the layer from being green.
	Incomplete bool `json:"incomplete,omitzero"`
	// Tokens and PerTool are the footprint's, in cl100k_base.
	Tokens   *int            `json:"initial_token_load,omitempty"`
	PerTool  []toolFootprint `json:"per_tool,omitempty"`
	Findings []findingJSON   `json:"findings"`
	// Omitted counts the findings that a model is spared.
	Omitted int `json:"omitted_findings,omitzero"`
}

type toolFootprint struct {
	Name        string `json:"name"`
	Description int    `json:"description_tokens"`
	Schema      int    `json:"schema_tokens"`
	NameTokens  int    `json:"name_tokens"`
	Total       int    `json:"total"`
}

type cardTool struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	InputSchema sdk.Object `json:"inputSchema"`
	*sdk.Origin
}

// Card judges these layers of a report on one server that has its design.
func (r *Report) Card(layers []string) *Card {
	server := r.Inventory.Servers[0]
	card := &Card{
		SchemaVersion: SchemaVersion, ServerName: server.Name, ToolCount: len(server.Tools), Layers: map[string]*cardLayer{},
		Tools: []cardTool{}, Unknown: []sdk.Gap{}, Findings: []findingJSON{}, Waived: []findingJSON{},
	}
	for _, tool := range server.Tools {
		card.Tools = append(card.Tools, cardTool{tool.Name, tool.Description, tool.InputSchema, tool.Origin})
	}
	if server.Code != nil {
		card.Unknown = server.Code.Gaps
	}
	for _, name := range layers {
		layer := r.cardLayer(card, layers, name)
		if card.Layers[name], card.Band = layer, max(card.Band, layer.Band); name == scorecard.Footprint {
			layer.weigh(server.Tools)
		}
	}
	card.Letter = card.Band.Letter()
	return card
}

func (r *Report) cardLayer(card *Card, layers []string, name string) *cardLayer {
	layer, checks := &cardLayer{Findings: []findingJSON{}}, map[string]engine.Check{}
	for _, outcome := range r.Outcomes {
		if scorecard.LayerAmong(layers, outcome.Check) == name {
			checks[outcome.ID], card.Checks = outcome.Check, append(card.Checks, newCheckJSON(outcome))
		}
	}
	findings := slices.DeleteFunc(slices.Clone(r.Findings), func(finding sdk.Finding) bool { return checks[finding.Check].ID == "" })
	slices.SortStableFunc(findings, func(a, b sdk.Finding) int {
		return cmp.Or(cmp.Compare(scorecard.BandOf(b), scorecard.BandOf(a)), cmp.Compare(a.Check, b.Check), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	for _, finding := range findings {
		next := r.findingJSON(finding, checks[finding.Check], nil)
		next.Layer, next.Band, next.Dimension = name, scorecard.BandOf(finding).String(), ""
		layer.Findings = append(layer.Findings, next)
	}
	for _, waived := range r.Waived {
		if check, isHere := checks[waived.Check]; isHere {
			card.Waived = append(card.Waived, r.findingJSON(waived.Finding, check, waived.Waiver))
		}
	}
	card.Findings = append(card.Findings, layer.Findings...)
	// Gaps set a floor. They are no faults of the tools, so they do not add up with those.
	findings = slices.DeleteFunc(findings, func(finding sdk.Finding) bool {
		return r.ReportOnly[finding.Check] || finding.Check == scorecard.GapCheck
	})
	floor := r.gapBand()
	layer.Band, layer.Incomplete = max(floor, scorecard.Judge(name, findings, card.ToolCount)), floor > scorecard.Green
	layer.Letter = layer.Band.Letter()
	return layer
}

func (r *Report) gapBand() (worst scorecard.Band) {
	for _, finding := range r.Findings {
		if finding.Check == scorecard.GapCheck && !r.ReportOnly[finding.Check] {
			worst = max(worst, scorecard.BandOf(finding))
		}
	}
	return worst
}

func (l *cardLayer) weigh(tools []sdk.Tool) {
	l.Tokens = new(0)
	for _, tool := range tools {
		parts := tool.Design.CL100K
		total := parts.Name + parts.Description + parts.Schema
		l.PerTool, *l.Tokens = append(l.PerTool, toolFootprint{tool.Name, parts.Description, parts.Schema, parts.Name, total}), *l.Tokens+total
	}
	slices.SortStableFunc(l.PerTool, func(a, b toolFootprint) int { return b.Total - a.Total })
}
