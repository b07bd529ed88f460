package formats

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

// Width is the number of columns that the terminal report fits.
const Width = 80

const (
	tableIndent = 2
	columnGap   = 2
)

// Style says how the terminal report is drawn.
type Style struct{ Color, Verbose bool }

// The terminal's own sixteen colours suit both light and dark themes.
var colors = map[Tone]ansi.BasicColor{
	Info: lipgloss.Cyan, Good: lipgloss.Green, Warn: lipgloss.Yellow, Poor: lipgloss.BrightRed, Bad: lipgloss.Red,
}

type terminal struct {
	Style
	document *Document
	lines    []string
}

// Text returns the terminal report, which is "" without sections.
func (d *Document) Text(style Style) string {
	t := &terminal{Style: style, document: d}
	for _, section := range d.Sections {
		if section.Place == NotTerminal {
			continue
		}
		if section.Title != "" && section.Place != Head {
			t.blank()
			t.paragraph(0, 2, Plain.Bold(section.Title), Plain.Of(If(section.Remark != "", "  "+section.Remark)))
		}
		blocks, rest := briefly(t, section.Blocks, section.Usual)
		t.blocks(blocks)
		t.rest(2, rest)
	}
	text := strings.TrimRight(strings.Join(t.lines, "\n"), "\n")
	return If(text != "", inert.ForLog(text)+"\n")
}

// briefly is like [Some]. It does not hide a lone entry, which takes no more room than the words for it.
func briefly[T any](t *terminal, all []T, usual int) (shown []T, rest string) {
	if t.Verbose || usual == 0 || len(all) <= usual+1 {
		return all, ""
	}
	shown, rest = Some(all, usual)
	return shown, rest + " (--verbose shows them)"
}

func (t *terminal) rest(indent int, words string) {
	if words != "" {
		t.paragraph(indent, 2, Muted.Of(words))
	}
}

func (t *terminal) blocks(blocks []Block) {
	for _, block := range blocks {
		switch {
		case block.IsDetail && !t.Verbose:
		case block.Table != nil:
			t.table(block.Table)
		case block.Code != "":
			t.blank()
			t.lines = append(t.lines, inert.Lines(block.Code))
		case block.Spans == nil:
			t.blank()
		case block.IsWhole:
			t.whole(block.Indent, block.Spans...)
		case block.Findings != nil:
			t.blank()
			t.paragraph(block.Indent, block.Hang, block.Spans...)
			t.findings(block.Findings)
		default:
			t.paragraph(block.Indent, block.Hang, block.Spans...)
		}
		t.diff(block.Indent+2, block.Diff)
	}
}

func (t *terminal) paint(spans ...Span) (painted string) {
	for _, span := range spans {
		text := inert.ForLog(inert.Line(human.Clip(span.Text, longestShown)))
		if t.Color && text != "" {
			style := lipgloss.NewStyle().Bold(span.Strong).Faint(span.Tone == Muted)
			if color, hasColor := colors[span.Tone]; hasColor {
				style = style.Foreground(color)
			}
			text = style.Render(text)
		}
		painted += text
	}
	return painted
}

func (t *terminal) blank() {
	if len(t.lines) > 0 && t.lines[len(t.lines)-1] != "" {
		t.lines = append(t.lines, "")
	}
}

func (t *terminal) whole(indent int, spans ...Span) {
	t.lines = append(t.lines, strings.Repeat(" ", indent)+t.paint(spans...))
}

// paragraph wraps spans. Lines after the first are indented by hang more.
func (t *terminal) paragraph(indent, hang int, spans ...Span) {
	line, width, margin := "", 0, indent
	flush := func() {
		t.lines = append(t.lines, strings.Repeat(" ", margin)+line)
		line, width, margin = "", 0, indent+hang
	}
	// Breaking only at spaces keeps flags, names and paths whole, where ansi.Wrap would also break at hyphens.
	for i, word := range strings.Split(t.paint(spans...), " ") {
		// One column is left for the space that defuses a line which starts with "::".
		size := ansi.StringWidth(word)
		if width > 0 && margin+width+1+size >= Width {
			flush()
		} else if i > 0 {
			line, width = line+" ", width+1
		}
		for j, piece := range strings.Split(ansi.Hardwrap(word, Width-1-indent-hang, true), "\n") {
			if j > 0 {
				flush()
			}
			line, width = line+piece, width+ansi.StringWidth(piece)
		}
	}
	flush()
}

func (t *terminal) table(table *Table) {
	if len(table.Rows)+len(table.Foot) == 0 {
		return
	}
	header := &Row{}
	for _, column := range table.Columns {
		header.Cells = append(header.Cells, Muted.Of(column.Title))
	}
	rows, rest := briefly(t, table.Rows, table.Usual)
	rows = append([]*Row{header}, rows...)
	widths, total := t.columnWidths(table.Columns, slices.Concat(rows, table.Foot))
	draw := func(rows []*Row) {
		columns := make([][]string, len(widths))
		for i := range columns {
			for _, row := range rows {
				columns[i] = append(columns[i], t.paint(row.Cells[i]))
			}
			columns[i] = fitted(columns[i], widths[i], i == 0)
		}
		for at, row := range rows {
			cells := make([]string, len(columns))
			for i := range cells {
				text := columns[i][at]
				if padding := strings.Repeat(" ", widths[i]-ansi.StringWidth(text)); table.Columns[i].IsNumber {
					cells[i] = padding + text
				} else {
					cells[i] = text + padding
				}
			}
			joined := strings.Join(cells, strings.Repeat(" ", columnGap))
			t.lines = append(t.lines, strings.Repeat(" ", tableIndent)+strings.TrimRight(joined, " "))
			t.blocks(row.Notes)
		}
	}
	t.blank()
	draw(rows)
	if t.rest(tableIndent, rest); table.Foot != nil {
		t.whole(tableIndent, Muted.Of(strings.Repeat("─", total)))
	}
	draw(table.Foot)
	t.blank()
}

// columnWidths fits the table to the page. The last column that may shrink does so first.
func (t *terminal) columnWidths(columns []Column, rows []*Row) (widths []int, total int) {
	widths, total = make([]int, len(columns)), columnGap*(len(columns)-1)
	for i := range columns {
		for _, row := range rows {
			widths[i] = max(widths[i], ansi.StringWidth(t.paint(row.Cells[i])))
		}
		total += widths[i]
	}
	for i, column := range slices.Backward(columns) {
		if excess := tableIndent + total - Width; excess > 0 && column.ShrinksTo > 0 {
			cut := max(0, min(excess, widths[i]-column.ShrinksTo))
			widths[i], total = widths[i]-cut, total-cut
		}
	}
	return widths, total
}

// Paint draws one line, and neither wraps nor indents it.
func (s Style) Paint(spans ...Span) string { return (&terminal{Style: s}).paint(spans...) }
