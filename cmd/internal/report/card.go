package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Card is the JSON of scorecard, with mcp-scorecard's keys.
type Card struct {
	SchemaVersion int                  `json:"schema_version"`
	ServerName    string               `json:"server_name"`
	ToolCount     int                  `json:"tool_count"`
	Score         *float64             `json:"overall_score"`
	Letter        *string              `json:"overall_grade"`
	Band          grade.Band           `json:"overall_band"`
	Layers        map[string]cardLayer `json:"layers"`
	Grade         *grade.Grade         `json:"grade,omitempty"`
	Tools         []cardTool           `json:"tools,omitzero"`
	Unknown       []sdk.Gap            `json:"unknown,omitzero"`
	packageJSON
	judgement
}

type cardLayer struct {
	grade.Layer
	Letter string `json:"grade"`
	// Tokens and PerTool are the footprint's.
	Tokens   *int              `json:"initial_token_load,omitempty"`
	PerTool  []toolFootprint   `json:"per_tool,omitempty"`
	Findings []checkup.Finding `json:"findings"`
	// Omitted counts the findings that are left out for a model.
	Omitted int `json:"omitted_findings,omitzero"`
}

// toolFootprint splits a tool's Anthropic count. The keys and quotes around its parts go with the schema.
type toolFootprint struct {
	Name        string `json:"name"`
	Description int    `json:"description_tokens"`
	Schema      int    `json:"schema_tokens"`
	NameTokens  int    `json:"name_tokens"`
	Total       int    `json:"total"`
}

func footprintOf(tool sdk.Tool) toolFootprint {
	name, total := tokens.Count(tool.Name), tool.Tokens.Anthropic
	return toolFootprint{tool.Name, tool.DescriptionTokens, max(0, total-name-tool.DescriptionTokens), name, total}
}

type cardTool struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	InputSchema sdk.Object `json:"inputSchema"`
	*sdk.Origin
}

// NewCard shows these layers of a graded result. Of the other layers it has the high findings, which cap the grade.
func NewCard(r *checkup.Result, layers []string) *Card {
	server := r.Inventory.Servers[0]
	c := &Card{
		SchemaVersion: SchemaVersion, ServerName: server.Name, ToolCount: len(server.Tools), Layers: map[string]cardLayer{},
		Score: r.Grade.Score, Letter: r.Grade.Letter, Band: r.Grade.Band(layers), Grade: r.Grade,
		Tools: []cardTool{}, Unknown: listOf(cmp.Or(server.Code, &sdk.Code{}).Gaps), judgement: judgementOf(r),
		packageJSON: packageOf(r, server),
	}
	if c.Letter == nil && r.Grade.Withheld == "" {
		c.Letter = new(c.Band.Letter())
	}
	for i := range c.Findings {
		finding := &c.Findings[i]
		finding.Layer, finding.Band = grade.LayerOf(*finding.By), grade.BandOf(finding.Finding).String()
		// What is unknown bears on every layer, and is listed under the first.
		if slices.Contains(finding.By.Traits, sdk.TraitMarksGap) && !slices.Contains(layers, finding.Layer) {
			finding.Layer = layers[0]
		}
	}
	c.Findings = lists.Filter(c.Findings, func(f checkup.Finding) bool { return slices.Contains(layers, f.Layer) || f.Counts(sdk.High) })
	slices.SortStableFunc(c.Findings, func(a, b checkup.Finding) int {
		return cmp.Or(slices.Index(grade.Layers, a.Layer)-slices.Index(grade.Layers, b.Layer),
			int(grade.BandOf(b.Finding)-grade.BandOf(a.Finding)), cmp.Compare(a.Check, b.Check), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	var footprints []toolFootprint
	for _, tool := range server.Tools {
		c.Tools = append(c.Tools, cardTool{tool.Name, tool.Description, tool.InputSchema, tool.Origin})
		footprints = append(footprints, footprintOf(tool))
	}
	slices.SortStableFunc(footprints, func(a, b toolFootprint) int { return b.Total - a.Total })
	for _, name := range layers {
		layer := cardLayer{Layer: r.Grade.Layers[name], Letter: r.Grade.Layers[name].Band.Letter()}
		if layer.Findings = lists.Filter(c.Findings, func(f checkup.Finding) bool { return f.Layer == name }); name == grade.Footprint {
			layer.Tokens, layer.PerTool = &server.Tokens.Anthropic, footprints
		}
		c.Layers[name] = layer
	}
	return c
}

// elsewhere returns the high findings of the layers that are not shown.
func (c *Card) elsewhere() []checkup.Finding {
	return lists.Filter(c.Findings, func(finding checkup.Finding) bool { return c.Layers[finding.Layer].Findings == nil })
}

// Scorecard returns the views of [NewCard].
func Scorecard(r *checkup.Result, layers []string) Views {
	card := NewCard(r, layers)
	return Views{
		JSON: func() any { return card }, Document: func() *formats.Document { return card.document(r, layers) },
		Inputs: r.Inputs(), Packs: r.Packs,
	}
}

func (c *Card) document(r *checkup.Result, layers []string) *formats.Document {
	d := newDocument(r, "scorecard", c.ServerName, human.Counted(c.ToolCount, "tool"))
	graded := addGrade(d, c.Band)
	d.Findings, d.Sections[0].Remark = worstFirst(c.Findings), c.Band.String()+formats.If(c.ToolCount > 0, " ("+graded+")")
	if d.Badge.Label = "MCP scorecard"; c.Letter != nil {
		d.Badge.Message, d.Badge.Band = fmt.Sprintf("%s (%s)", c.Band, *c.Letter), c.Band
		d.Ring.Letter, d.Ring.Tone = *c.Letter, bandTones[c.Band]
		d.Ring.Caption = c.Band.String() + formats.If(c.Score != nil, ", "+d.Ring.Caption)
	}
	explainGrade(d, false)
	if c.Band < grade.Orange && r.Verdict.String() == "fail" {
		addWarning(d, "The card is "+c.Band.String()+", but a gate of the settings fails: "+r.Verdict.Reasons()[0])
	}
	addPackages(d)
	table := d.Section(formats.Head, "Layers", "").Table(names("LAYER", 0), names("BAND", 0), untitled)
	for _, name := range layers {
		layer := c.Layers[name]
		summary := human.Counted(len(layer.Findings), "finding") + formats.If(layer.Incomplete, " · incomplete")
		if len(layer.Findings)+len(layer.PerTool) > 0 {
			layer.list(d.Section(formats.TerminalOnly, formats.Capitalized(name), ""))
		}
		if layer.Tokens != nil {
			summary = human.Counted(*layer.Tokens, "token") + " in " + d.Subtitle + " · " + summary
			addFootprint(d, *layer.Tokens)
		}
		if layer.NotMeasured {
			table.Row(name, dash, "not measured: no check ran")
		} else {
			table.Row(name, bandTones[layer.Band].Of(layer.Band), summary)
		}
	}
	if others := c.elsewhere(); len(others) > 0 {
		cardLayer{Findings: others}.list(d.Section(formats.TerminalOnly, "Other layers", ""))
	}
	addChecks(d, nil, formats.CountedIfAny(len(c.Unknown), "part", " of the source unknown"),
		formats.CountedIfAny(len(r.Findings)-len(c.Findings), "more finding", ", which analyze lists"))
	return d
}

func addFootprint(d *formats.Document, total int) {
	d.Figure("Footprint", total, "tokens")
	addWeights(d, d.Inventory.Servers, weightJSON{})
	d.Weights.Parts = []string{"Name", "Description", "Schema"}
	for i, tool := range d.Inventory.Servers[0].Tools {
		parts := footprintOf(tool)
		d.Weights.Tools[i].Parts = []any{parts.NameTokens, parts.Description, parts.Schema}
	}
}

func (l cardLayer) list(s *formats.Section) {
	table := s.Table(names("TOOL", 16), numbers("NAME"), numbers("DESCRIPTION"), numbers("SCHEMA"), numbers("TOTAL"))
	table.Usual = toolsShown
	for _, tool := range l.PerTool {
		table.Row(tool.Name, tool.NameTokens, tool.Description, tool.Schema, bold(tool.Total))
	}
	for _, group := range lists.GroupBy(l.Findings, func(finding checkup.Finding) string { return finding.Band + finding.Check }) {
		band := grade.BandOf(group[0].Finding)
		listFindings(s, bandTones[band].Bold(formats.BandName(band)+" "+group[0].Check), "", group)
	}
}
