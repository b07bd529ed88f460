package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/policies"
)

// State says how settings have changed a check, or is "".
func (p Policy) State(check engine.Check) string {
	var states []string
	isForAuthors := check.Pack == engine.BuiltInPack && policies.IsAuthorCheck(check.ID)
	for state, holds := range map[string]bool{"for authors": isForAuthors, "disabled": check.Disabled && !isForAuthors, "report only": p.ReportOnly[check.ID], "locked": p.Settings.IsLocked(check.ID)} {
		if holds {
			states = append(states, state)
		}
	}
	return strings.Join(slices.Sorted(slices.Values(states)), ", ")
}

// ChecksText lists checks for a terminal.
func (p Policy) ChecksText(checks []engine.Check, style Style) string {
	out := &page{Style: style}
	for _, pack := range p.Packs {
		var rows []row
		for _, check := range checks {
			if check.Pack == pack.Name {
				rows = append(rows, row{cells: []span{
					{check.ID, bold}, {string(check.Severity), severityStyles[check.Severity]}, {check.Title, plain}, {p.State(check), yellow},
				}})
			}
		}
		out.heading(PackLabel(pack), human.Counted(pack.Checks, "check"))
		out.table([]column{{title: "ID", shrinksTo: 24}, {title: "SEVERITY"}, {title: "TITLE", shrinksTo: 16}, {}}, rows)
	}
	return out.String()
}

// ExplainText describes one check for a terminal.
func (p Policy) ExplainText(check engine.Check, style Style) string {
	out := &page{Style: style}
	out.paragraph(0, 2, span{strings.ToUpper(string(check.Severity)) + " " + check.ID, severityStyles[check.Severity].Bold(true)}, span{"  " + check.Title, bold})
	for _, section := range [][2]string{{"Why", check.Description}, {"What to do", check.Remedy}, {"OWASP MCP Top 10", strings.Join(check.OWASP, ", ")}, {"Counts towards", countsTowards(check)}, {"Settings", p.State(check)}} {
		if section[1] != "" {
			out.heading(section[0], "")
			out.paragraph(2, 0, span{section[1], plain})
		}
	}
	if len(check.Params) > 0 {
		out.heading("Parameters", "set them under [checks."+check.ID+".params]")
		for _, name := range slices.Sorted(maps.Keys(check.Params)) {
			out.paragraph(2, 4, span{name, cyan}, span{" = " + spellValue(check.Params[name]), plain})
		}
	}
	out.blank()
	out.paragraph(0, 2, span{fmt.Sprintf("Defined in %s, of the pack %s", check.File, check.Pack), faint})
	return out.String()
}

func countsTowards(check engine.Check) string {
	var parts []string
	if check.Dimension != "" {
		parts = append(parts, spaced(check.Dimension)+" in analyze")
	}
	if check.Layer != "" {
		parts = append(parts, check.Layer+" in scorecard")
	}
	return strings.Join(parts, ", and ")
}

func spellValue(value any) string {
	text, _ := json.Marshal(value) // it was decoded from JSON
	return strings.ReplaceAll(string(text), `","`, `", "`)
}
