package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// recording takes what a page would draw, so that the other formats have the terminal's own tables and words.
type recording struct {
	sections []formats.Section
	// row takes the paragraphs that are drawn below a table's row.
	row *formats.Row
}

// record takes parts of a report, of which the first starts with a heading.
func record(parts ...func(*page)) []formats.Section {
	p := &page{Style: Style{Verbose: true}, recording: &recording{}}
	for _, draw := range parts {
		draw(p)
	}
	return p.recording.sections
}

func titled(title string) func(*page) { return func(p *page) { p.heading(title, "") } }

func (r *recording) add(block formats.Block) {
	last := &r.sections[len(r.sections)-1]
	last.Blocks = append(last.Blocks, block)
}

func (r *recording) paragraph(spans []span) {
	var cells []formats.Cell
	for _, s := range spans {
		cells = append(cells, cellOf(s))
	}
	if r.row != nil {
		r.row.Notes = append(r.row.Notes, cells...)
	} else {
		r.add(formats.Block{Paragraph: cells})
	}
}

func (r *recording) table(columns []column, rows []row) {
	table := &formats.Table{}
	for _, c := range columns {
		title := strings.ToLower(c.title)
		if title != "" {
			title = strings.ToUpper(title[:1]) + title[1:]
		}
		table.Columns = append(table.Columns, formats.Column{Title: title, IsNumber: c.right})
	}
	into := &table.Rows
	for _, drawn := range rows {
		if len(drawn.cells) == 0 {
			into = &table.Foot
			continue
		}
		r.row = &formats.Row{Cells: make([]formats.Cell, len(columns))}
		for i, s := range drawn.cells {
			if r.row.Cells[i] = cellOf(s); columns[i].barCells > 0 {
				r.row.Cells[i].Bar = barLength(s.text) / float64(columns[i].barCells)
			}
		}
		if drawn.below != nil {
			drawn.below()
		}
		*into, r.row = append(*into, *r.row), nil
	}
	r.add(formats.Block{Table: table})
}

// barLength is the reverse of bar, in cells. It is 0 for any other text.
func barLength(text string) float64 {
	last := strings.TrimLeft(text, "█")
	eighths := slices.Index(barEnds, last)
	if eighths < 0 {
		return 0
	}
	return float64(utf8.RuneCountInString(strings.TrimSuffix(text, last))) + float64(eighths)/8
}

func cellOf(s span) formats.Cell {
	return formats.Cell{Text: s.text, Tone: toneOf(s.style), Strong: s.style.GetBold()}
}

func toneOf(style lipgloss.Style) formats.Tone {
	switch style.GetForeground() {
	case lipgloss.Red, lipgloss.BrightRed:
		return formats.Bad
	case lipgloss.Yellow:
		return formats.Warn
	case lipgloss.Green:
		return formats.Good
	}
	if style.GetFaint() {
		return formats.Muted
	}
	return ""
}
