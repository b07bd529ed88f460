package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

const (
	gap = "  "
	// From sideBySide columns on, the tools and the users share their lines. Below roomy, they then leave out the failures.
	sideBySide, roomy = 80, 100
)

// screen lays a view out for a window.
type screen struct {
	formats.Style
	width, height int
}

// lines returns a text for each line of the window. The latest events get the remaining lines, and in a low window the other parts shrink.
func (s screen) lines(v view) []string {
	heading := s.Painted(formats.Plain.Bold("Gateway audit"), formats.Muted.Of(gap+v.Subtitle+gap+"q ends it"))
	lines := []string{heading, s.figures(v.Figures)}
	if v.Warning != "" {
		lines = append(lines, s.Painted(formats.Warn.Of(v.Warning)))
	}
	const leastForEvents = 7
	add := func(block []string) {
		if len(block) > 0 && len(lines)+1+len(block)+leastForEvents <= s.height {
			lines = append(append(lines, ""), block...)
		}
	}
	add(s.charts(v.Minutes))
	add(s.table(v.Running, s.width, max(1, s.height/12)))
	if rows := max(2, s.height/7); s.width >= sideBySide {
		if s.width < roomy {
			v.Tools, v.Users = v.Tools.without(failedColumn), v.Users.without(failedColumn)
		}
		left := s.width * 3 / 5
		add(beside(s.table(v.Tools, left-3, rows), s.table(v.Users, s.width-left, rows), left))
	} else {
		add(s.table(v.Tools, s.width, max(2, s.height/8)))
		add(s.table(v.Users, s.width, max(1, s.height/12)))
	}
	if lines = append(lines, ""); v.Latest.Count == 0 {
		lines = append(lines, s.Painted(formats.Muted.Of("No events yet.")))
	}
	v.Latest.Count = min(v.Latest.Count, max(1, s.height-len(lines)-1))
	lines = append(lines, s.table(v.Latest, s.width, v.Latest.Count)...)
	fitted := make([]string, s.height)
	for i := range min(len(lines), s.height) {
		fitted[i] = ansi.Truncate(lines[i], s.width, "…")
	}
	return fitted
}

func (s screen) figures(figures []formats.Figure) string {
	var parts []string
	for i, figure := range figures {
		figure.Value.Strong = true
		note := formats.Muted.Of(formats.If(i == 0, " ("+figure.Note+")"))
		parts = append(parts, s.Painted(formats.Plain.Of(figure.Label+" "), figure.Value, note))
	}
	return strings.Join(parts, gap+gap)
}

// charts has a cell for each minute.
func (s screen) charts(all []minute) (lines []string) {
	const margins = 28
	shown := keepLast(all, max(1, s.width-margins))
	for _, series := range []struct {
		label string
		tone  formats.Tone
		of    func(minute) int
	}{
		{"calls", formats.Info, func(m minute) int { return m.calls }},
		{"refused", formats.Bad, func(m minute) int { return m.refused }},
		{"tokens", formats.Good, func(m minute) int { return m.tokens }},
	} {
		most, levels := highest(shown, series.of), []rune("▁▂▃▄▅▆▇█")
		spans := []formats.Span{formats.Plain.Of(fmt.Sprintf("%-8s", series.label))}
		for _, m := range shown {
			if count := series.of(m); count > 0 {
				spans = append(spans, series.tone.Of(string(levels[int(float64(count)/float64(most)*float64(len(levels)-1))])))
			} else {
				spans = append(spans, formats.Muted.Of("·"))
			}
		}
		lines = append(lines, s.Painted(append(spans, formats.Muted.Of(" peak "+human.Number(most)+"/min"))...))
	}
	return lines
}

func highest(all []minute, of func(minute) int) (most int) {
	for _, m := range all {
		most = max(most, of(m))
	}
	return most
}

// table has its title in the place of the heading of its first column, which saves a line.
func (s screen) table(l listing, width, most int) (lines []string) {
	rows := l.Rows[:min(len(l.Rows), most)]
	if len(rows) == 0 {
		return nil
	}
	title, _, _ := strings.Cut(l.Title, " events")
	if len(rows) < l.Count {
		title += fmt.Sprintf(" (%d of %s)", len(rows), human.Number(l.Count))
	}
	cells := [][]string{{s.Painted(formats.Plain.Bold(title))}}
	for _, column := range l.Columns[1:] {
		cells[0] = append(cells[0], s.Painted(formats.Muted.Of(column.Title)))
	}
	for _, row := range rows {
		var painted []string
		for _, cell := range row.Cells {
			painted = append(painted, s.Painted(cell))
		}
		cells = append(cells, painted)
	}
	widths := fit(l.Columns, cells, width)
	for _, row := range cells {
		for i, cell := range row {
			cell = ansi.Truncate(cell, widths[i], "…")
			if padding := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)); l.Columns[i].IsNumber && i > 0 {
				row[i] = padding + cell
			} else {
				row[i] = cell + padding
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(row, gap), " "))
	}
	return lines
}

// fit narrows the column that is widest for its minimum, until the table fits or no column can shrink.
func fit(columns []formats.Column, cells [][]string, width int) []int {
	widths, total := make([]int, len(columns)), len(gap)*(len(columns)-1)
	for i := range columns {
		for _, row := range cells {
			widths[i] = max(widths[i], min(width, ansi.StringWidth(row[i])))
		}
		total += widths[i]
	}
	for spare := make([]float64, len(columns)); total > width; total-- {
		for i, column := range columns {
			if column.ShrinksTo > 0 {
				spare[i] = float64(widths[i]) / float64(column.ShrinksTo)
			}
		}
		if slices.Max(spare) <= 1 {
			break
		}
		widths[slices.Index(spare, slices.Max(spare))]--
	}
	return widths
}

func (l listing) without(column int) listing {
	rows := l.Rows
	l.Columns, l.Rows = slices.Delete(slices.Clone(l.Columns), column, column+1), nil
	for _, row := range rows {
		l.Rows = append(l.Rows, &formats.Row{Cells: slices.Delete(slices.Clone(row.Cells), column, column+1)})
	}
	return l
}

func beside(left, right []string, column int) []string {
	lines := make([]string, max(len(left), len(right)))
	copy(lines, left)
	for i, line := range right {
		lines[i] += strings.Repeat(" ", max(1, column-ansi.StringWidth(lines[i]))) + line
	}
	return lines
}
