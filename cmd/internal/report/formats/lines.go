package formats

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

// Lines draws blocks for a screen whose rows are counted: no line is blank, and none is wider than [Width].
func (d *Document) Lines(style Style, blocks ...Block) (lines []string) {
	t := &terminal{Style: style, document: d}
	t.blocks(blocks)
	for line := range strings.SplitSeq(inert.ForLog(strings.Join(t.lines, "\n")), "\n") {
		if line != "" {
			lines = append(lines, withoutMiddle(line, Width))
		}
	}
	return lines
}

// Clamp keeps the first of some lines, and marks the cut.
func (s Style) Clamp(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	if most < 1 {
		return nil
	}
	// The last line is filled with the start of the next, because the word that did not fit may be all that matters.
	last := Joined(" ", lines[most-1], strings.TrimLeft(lines[most], " "))
	return append(slices.Clone(lines[:most-1]), ansi.Truncate(inert.ForLog(last), Width-1, "")+"…"+If(s.Color, ansi.ResetStyle))
}

// Shortened makes a text inert, and takes from its middle what does not fit a width.
func Shortened(text string, width int) string {
	return withoutMiddle(Style{}.Painted(Plain.Of(text)), width)
}

// WidthOf counts the columns that spans take.
func WidthOf(spans ...Span) int { return ansi.StringWidth(Style{}.Painted(spans...)) }
