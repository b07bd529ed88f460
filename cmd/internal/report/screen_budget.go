package report

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// slot is a place on the screen, which takes a fuller form of what it shows as long as there is room.
type slot struct {
	lines []string
}

type paragraph struct{ slots []*slot }

func (p *paragraph) slot() *slot {
	p.slots = append(p.slots, &slot{})
	return p.slots[len(p.slots)-1]
}

// budget lays paragraphs out in a number of rows.
type budget struct {
	*formats.Document
	style      Style
	rows       int
	paragraphs []*paragraph
	isSpaced   bool
}

func (b *budget) paragraph() *paragraph {
	b.paragraphs = append(b.paragraphs, &paragraph{})
	return b.paragraphs[len(b.paragraphs)-1]
}

func (b *budget) all() (lines []string) {
	for _, p := range b.paragraphs {
		start := len(lines)
		for _, s := range p.slots {
			lines = append(lines, s.lines...)
		}
		if b.isSpaced && start > 0 && len(lines) > start {
			lines = slices.Insert(lines, start, "")
		}
	}
	return lines
}

// try puts lines in a slot if all of them fit.
func (b *budget) try(s *slot, lines ...[]string) bool {
	before := s.lines
	if s.lines = slices.Concat(lines...); len(b.all()) > b.rows {
		s.lines = before
		return false
	}
	return true
}

// grow has a slot drawn in the rows that it can get, up to a limit.
func (b *budget) grow(s *slot, most int, draw func(rows int) []string) {
	for rows := min(most, len(s.lines)+b.rows-len(b.all())); rows > 0 && rows >= len(s.lines); rows-- {
		if b.try(s, draw(rows)) {
			return
		}
	}
}

// space sets the paragraphs apart, if that fits.
func (b *budget) space() {
	b.isSpaced = true
	b.isSpaced = len(b.all()) <= b.rows
}

func (b *budget) draw(blocks ...formats.Block) []string { return b.Lines(b.style, blocks...) }

func (b *budget) within(rows int, blocks ...formats.Block) []string {
	return b.style.Clamp(b.draw(blocks...), rows)
}

func (b *budget) heading(title, remark string) []string {
	return b.within(1, formats.Paragraph(0, 2, bold(title), formats.If(remark != "", "  "+remark)))
}

// section draws a section of the long report.
func (b *budget) section(s *formats.Section) []string {
	return slices.Concat(b.heading(s.Title, s.Remark), b.draw(s.Blocks...))
}

// list gives each block as many rows as all can have. If one each is too many, the last row counts the rest.
func (b *budget) list(rows, mostEach int, blocks []formats.Block) (lines []string) {
	if len(blocks) > rows && rows == 1 {
		return b.style.Clamp(append(b.draw(blocks[0]), ""), 1)
	}
	if len(blocks) > rows {
		_, rest := formats.Some(blocks, rows-1)
		return append(b.list(rows-1, 1, blocks[:rows-1]), b.draw(formats.Paragraph(2, 0, faint(rest)))...)
	}
	for i, block := range blocks {
		lines = append(lines, b.within(min(mostEach, rows-len(lines)-(len(blocks)-1-i)), block)...)
	}
	return lines
}

// flow fills rows with items after a label, never breaks an item, and counts those that find no room.
func (b *budget) flow(rows int, label formats.Span, separator string, items []formats.Span) []string {
	if whole := b.flowWithin(rows+1, label, separator, items); len(whole) <= rows {
		return whole
	}
	return b.flowWithin(rows, label, separator, items)
}

func (b *budget) flowWithin(rows int, label formats.Span, separator string, items []formats.Span) (lines []string) {
	const room = formats.Width - 3
	line, width := []formats.Span{label}, formats.WidthOf(label)
	flush := func() {
		lines = append(lines, b.within(1, formats.Block{Spans: line, Indent: 2, IsWhole: true})...)
		line, width = nil, 0
	}
	for i, item := range items {
		size := formats.WidthOf(item)
		if width > 0 && width+len(separator)+size > room && len(lines)+1 < rows {
			flush()
		}
		gap := formats.If(i > 0 && width > 0, separator)
		// The last row keeps room for the words on what follows.
		after := formats.If(len(lines)+1 == rows && i+1 < len(items), " and "+human.Number(len(items)-i-1)+" more")
		if i > 0 && width > 0 && width+len(gap)+size+len(after) > room {
			line = append(line, faint(" and "+human.Number(len(items)-i)+" more"))
			break
		}
		line, width = append(line, faint(gap), item), width+len(gap)+size
	}
	if len(items) > 0 {
		flush()
	}
	return lines
}

// firstNames names as many as fit a width, and counts the others.
func firstNames(all []string, width int) string {
	for count := min(len(all), placesShown); count > 1; count-- {
		shown, rest := formats.Some(all, count)
		if text := formats.Joined(" ", strings.Join(shown, ", "), rest); formats.WidthOf(faint(text)) <= width {
			return text
		}
	}
	if len(all) == 0 {
		return ""
	}
	rest := formats.If(len(all) > 1, " +"+human.Number(len(all)-1))
	return formats.Shortened(all[0], max(1, width-len(rest))) + rest
}
