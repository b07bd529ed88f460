package report

import (
	"cmp"

	"charm.land/lipgloss/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
)

// Less surface is the good direction, so the colours are the reverse of a code diff's.
var driftStyles = map[int]lipgloss.Style{1: red, 0: yellow, -1: green}

// DiffText returns the terminal report of diff. A change keeps to one line, for the scripts that search it.
func DiffText(changes []baseline.Drift, style Style) string {
	if len(changes) == 0 {
		return "no changes\n"
	}
	p := &page{Style: style}
	for _, drift := range changes {
		p.lines = append(p.lines, p.paint(span{drift.Summary, driftStyles[drift.Direction()]}))
		for _, field := range drift.Fields {
			if style.Verbose {
				p.paragraph(2, 2, span{field.Pointer, bold})
				p.paragraph(4, 5, span{"was: ", faint}, span{cmp.Or(field.Before, "(nothing)"), plain})
				p.paragraph(4, 5, span{"now: ", faint}, span{cmp.Or(field.After, "(nothing)"), plain})
			}
		}
	}
	return p.String()
}
