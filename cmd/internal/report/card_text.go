package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/scorecard"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

var bandStyles = map[string]lipgloss.Style{"GREEN": green, "YELLOW": yellow, "ORANGE": plain.Foreground(lipgloss.BrightRed), "RED": red.Bold(true)}

// Text returns the report of scorecard.
func (c *Card) Text(style Style) string {
	p := &page{Style: style}
	p.heading(c.ServerName, fmt.Sprintf("%s (%s)", c.Band, c.Letter))
	p.blank()
	c.layerTable(p)
	for _, name := range c.layerNames() {
		if layer := c.Layers[name]; len(layer.Findings)+len(layer.PerTool) > 0 {
			p.heading(strings.ToUpper(name[:1])+name[1:], "")
			layer.footprint(p)
			c.layerFindings(p, layer.Findings)
		}
	}
	c.notes(p)
	return p.String()
}

func (c *Card) layerNames() []string {
	return slices.DeleteFunc(slices.Clone(scorecard.Layers), func(name string) bool { return c.Layers[name] == nil })
}

func (c *Card) layerTable(p *page) {
	var rows []row
	for _, name := range c.layerNames() {
		layer := c.Layers[name]
		summary := human.Counted(len(layer.Findings), "finding")
		if layer.Tokens != nil {
			summary = fmt.Sprintf("%s in %s · %s", human.Counted(*layer.Tokens, "cl100k token"), human.Counted(c.ToolCount, "tool"), summary)
		}
		if layer.Incomplete {
			summary += " · incomplete"
		}
		rows = append(rows, row{cells: []span{{name, plain}, {layer.Band.String(), bandStyles[layer.Band.String()]}, {layer.Letter, plain}, {summary, plain}}})
	}
	p.table([]column{{title: "LAYER"}, {title: "BAND"}, {title: "GRADE"}, {}}, rows)
}

func (l *cardLayer) footprint(p *page) {
	var rows []row
	for i, tool := range l.PerTool {
		if !p.Verbose && i == toolsShown && len(l.PerTool) > i+1 {
			rows = append(rows, row{cells: []span{{fmt.Sprintf("and %s more", human.Number(len(l.PerTool)-i)), faint}}})
			break
		}
		rows = append(rows, row{cells: []span{{tool.Name, plain}, {human.Number(tool.NameTokens), plain}, {human.Number(tool.Description), plain}, {human.Number(tool.Schema), plain}, {human.Number(tool.Total), bold}}})
	}
	if rows != nil {
		p.table([]column{{title: "TOOL", shrinksTo: 16}, {title: "NAME", right: true}, {title: "DESCRIPTION", right: true}, {title: "SCHEMA", right: true}, {title: "TOTAL", right: true}}, rows)
	}
}

// layerFindings takes findings that are sorted by band and check.
func (c *Card) layerFindings(p *page, findings []findingJSON) {
	for len(findings) > 0 {
		first := findings[0]
		count := slices.IndexFunc(findings, func(next findingJSON) bool { return next.Check != first.Check || next.Band != first.Band })
		if count < 0 {
			count = len(findings)
		}
		title := c.Checks[slices.IndexFunc(c.Checks, func(check checkJSON) bool { return check.ID == first.Check })].Title
		p.blank()
		p.paragraph(2, 2, span{strings.Replace(first.Band, "GREEN", "NOTE", 1) + " " + first.Check, bandStyles[first.Band].Bold(true)}, span{"  " + title, bold})
		for i, finding := range findings[:count] {
			if shown := shownInFull[first.Severity]; !p.Verbose && i == shown && count > i+1 {
				p.paragraph(4, 2, span{fmt.Sprintf("and %s more (--verbose shows them)", human.Number(count-i)), faint})
				break
			}
			subject := *cmp.Or(finding.Tool, new(""))
			if subject != "" {
				subject += ": "
			}
			p.paragraph(4, 2, span{subject, bold}, span{finding.Summary, plain})
			for line := range strings.Lines(finding.Evidence) {
				p.paragraph(6, 2, span{"│ ", faint}, span{strings.TrimSpace(line), yellow})
			}
			p.place(6, location(finding.File, finding.Line))
		}
		if findings = findings[count:]; first.Remedy != "" {
			p.paragraph(4, 2, span{"→ " + first.Remedy, green})
		}
	}
}

func (c *Card) notes(p *page) {
	var notes []string
	if len(c.Unknown) > 0 {
		notes = append(notes, human.Counted(len(c.Unknown), "part")+" of the source unknown")
	}
	if len(c.Waived) > 0 {
		notes = append(notes, human.Counted(len(c.Waived), "finding")+" waived")
	}
	for _, check := range c.Checks {
		if check.Status != engine.Ran {
			notes = append(notes, check.ID+" "+spaced(string(check.Status)))
		}
	}
	if notes != nil {
		p.blank()
		p.paragraph(2, 0, span{strings.Join(notes, " · "), faint})
	}
}
