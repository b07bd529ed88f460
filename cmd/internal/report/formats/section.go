package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Tone says how a text is to be taken.
type Tone string

// The tones. Poor lies between Warn and Bad.
const (
	Plain Tone = ""
	Muted Tone = "muted"
	Info  Tone = "low"
	Good  Tone = "good"
	Warn  Tone = "warn"
	Poor  Tone = "poor"
	Bad   Tone = "bad"
)

// SeverityTones gives the tone of each severity.
var SeverityTones = map[sdk.Severity]Tone{sdk.High: Bad, sdk.Medium: Warn, sdk.Low: Info}

// Span is a text in one tone.
type Span struct {
	Text   string
	Tone   Tone
	Strong bool
	// Share is above 0, and at most 1, if the text is a bar.
	Share float64
}

// Of spells a value for people. A span stays as it is.
func (t Tone) Of(value any) Span {
	switch value := value.(type) {
	case Span:
		return value
	case int:
		return Span{Text: human.Number(value), Tone: t}
	}
	return Span{Text: fmt.Sprint(value), Tone: t}
}

// Bold is like [Tone.Of], for what is to stand out.
func (t Tone) Bold(value any) Span { return Span{Text: t.Of(value).Text, Tone: t, Strong: true} }

// Bar draws part of whole in eighths of a cell. Anything above nothing shows.
func (t Tone) Bar(part, whole, cells int) Span {
	if part <= 0 {
		return Span{}
	}
	share, eighths := float64(part)/float64(max(part, whole)), max(1, part*cells*8/max(part, whole))
	ends := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return Span{Text: strings.Repeat("█", eighths/8) + ends[eighths%8], Tone: t, Share: share}
}

func spansOf(values []any) (spans []Span) {
	for _, value := range values {
		spans = append(spans, Plain.Of(value))
	}
	return spans
}

// Place says which formats have a section, and where. The terminal has them in their order.
type Place int

// The places.
const (
	Rest         Place = iota // after the findings
	Lead                      // before the findings
	Top                       // before all else
	Head                      // like Lead, but the terminal leaves out its heading
	NotTerminal               // like Lead, in the other formats only
	TerminalOnly              // what the other formats draw in a way of their own, or not at all
)

// Section is a heading, if it has a title, and what follows it.
type Section struct {
	Place         Place
	Title, Remark string
	Blocks        []Block
	// Usual is the number of blocks that the terminal shows without --verbose. Zero shows all.
	Usual int
}

// Block is a paragraph, a table or code for the user to copy. With none of them, it is a blank line.
type Block struct {
	Spans []Span
	// In the terminal, the lines after the first are indented by Hang more.
	Indent, Hang int
	// IsWhole keeps it on one line. IsLocal is for the terminal only, and IsDetail for its --verbose.
	IsWhole, IsLocal, IsDetail bool
	// IsPlaces marks the note that says who in a fleet has a row.
	IsPlaces bool
	// Findings are those of one check, which the terminal lists below the paragraph.
	Findings []checkup.Finding
	// Diff is a unified diff, which the terminal shows below the paragraph.
	Diff string

	Table *Table
	Code  string
}

// Paragraph takes spans, texts and numbers.
func Paragraph(indent, hang int, values ...any) Block {
	return Block{Spans: spansOf(values), Indent: indent, Hang: hang}
}

// Section adds a section.
func (d *Document) Section(place Place, title, remark string) *Section {
	section := &Section{Place: place, Title: title, Remark: remark}
	d.Sections = append(d.Sections, section)
	return section
}

// Add adds blocks.
func (s *Section) Add(blocks ...Block) { s.Blocks = append(s.Blocks, blocks...) }

// Item adds a paragraph that is one of a list.
func (s *Section) Item(values ...any) { s.Add(Paragraph(2, 2, values...)) }

// Note adds a muted paragraph of sentences.
func (s *Section) Note(sentences ...string) {
	s.Add(Paragraph(2, 0, Muted.Of(Joined(" ", sentences...))))
}

// Table adds a table, which is shown if it gets any row.
func (s *Section) Table(columns ...Column) *Table {
	table := &Table{Columns: columns}
	s.Add(Block{Table: table})
	return table
}

// Table has its sums in Foot, where sorting leaves them.
type Table struct {
	Columns    []Column
	Rows, Foot []*Row
	// Usual is like [Section.Usual], for rows.
	Usual int
}

// Column may have no title.
type Column struct {
	Title    string
	IsNumber bool
	// ShrinksTo is the width to which the terminal may cut it. Zero keeps it whole.
	ShrinksTo int
}

// Heading is the title outside the terminal, which has it all in one case.
func (c Column) Heading() string {
	if c.Title == strings.ToUpper(c.Title) {
		c.Title = strings.ToLower(c.Title)
	}
	return Capitalized(c.Title)
}

// Row has a cell for each column, and notes on its first.
type Row struct {
	Cells []Span
	Notes []Block
	// Marks is for the filters of a fleet's page.
	Marks *Marks
}

func (t *Table) newRow(values []any) *Row {
	return &Row{Cells: slices.Concat(spansOf(values), make([]Span, len(t.Columns)-len(values)))}
}

// Row adds a row of spans, texts and numbers.
func (t *Table) Row(values ...any) *Row {
	t.Rows = append(t.Rows, t.newRow(values))
	return t.Rows[len(t.Rows)-1]
}

// Sum is like [Table.Row], for the foot.
func (t *Table) Sum(values ...any) { t.Foot = append(t.Foot, t.newRow(values)) }

// Note adds a note below the row.
func (r *Row) Note(note Span) { r.Notes = append(r.Notes, Paragraph(4, 2, note)) }

// SharedNotes returns the notes that the formats other than the terminal show.
func (r *Row) SharedNotes() (notes []Span) {
	for _, note := range r.Notes {
		if !note.IsLocal && !note.IsDetail {
			notes = append(notes, note.Spans...)
		}
	}
	return notes
}
