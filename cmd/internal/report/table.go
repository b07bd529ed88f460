package report

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	tableIndent = 2
	columnGap   = 2
)

type column struct {
	title string
	right bool
	// shrinksTo is the width to which the column may be cut. Zero keeps it whole.
	shrinksTo int
	// barCells is the length of a full bar, if the column holds bars.
	barCells int
}

// row is a line of a table, and what to print below it. A row without cells is a rule.
type row struct {
	cells []span
	below func()
}

func (p *page) table(columns []column, rows []row) {
	if p.recording != nil {
		p.recording.table(columns, rows)
		return
	}
	header := row{}
	for _, column := range columns {
		header.cells = append(header.cells, span{column.title, faint})
	}
	rows = append([]row{header}, rows...)
	widths, total := p.columnWidths(columns, rows)
	for _, row := range rows {
		cells := make([]string, len(row.cells))
		for i, cell := range row.cells {
			text := ansi.Truncate(p.paint(cell), widths[i], "…")
			if padding := strings.Repeat(" ", widths[i]-ansi.StringWidth(text)); columns[i].right {
				cells[i] = padding + text
			} else {
				cells[i] = text + padding
			}
		}
		line := strings.Join(cells, strings.Repeat(" ", columnGap))
		if len(cells) == 0 {
			line = p.paint(span{strings.Repeat("─", total), faint})
		}
		p.lines = append(p.lines, strings.Repeat(" ", tableIndent)+strings.TrimRight(line, " "))
		if row.below != nil {
			row.below()
		}
	}
}

// columnWidths fits the table to the page. The last column that may shrink does so first.
func (p *page) columnWidths(columns []column, rows []row) (widths []int, total int) {
	widths = make([]int, len(columns))
	for _, row := range rows {
		for i, cell := range row.cells {
			widths[i] = max(widths[i], ansi.StringWidth(p.paint(cell)))
		}
	}
	total = columnGap * (len(columns) - 1)
	for _, width := range widths {
		total += width
	}
	for i := len(columns) - 1; i >= 0; i-- {
		if excess := tableIndent + total - Width; excess > 0 && columns[i].shrinksTo > 0 {
			cut := max(0, min(excess, widths[i]-columns[i].shrinksTo))
			widths[i], total = widths[i]-cut, total-cut
		}
	}
	return widths, total
}
