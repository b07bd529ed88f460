package formats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// CommentLimit is in bytes. GitHub takes 65,536 characters, and a bot may add a few.
const CommentLimit = 64000

// Unless a report is verbose, a list has this many entries.
const (
	usualEntries  = 30
	usualFindings = 5 // of each check
	usualTools    = 10
)

// comment is Markdown in the making.
type comment struct {
	strings.Builder
	*Shared
	differences map[sdk.FieldChange][]piece
	// entries bounds each list, and length each text.
	entries, length int
}

// Markdown shortens every list and text alike until the report has at most this many bytes, so that no part is lost whole.
func (s *Shared) Markdown(limit int) []byte {
	differences := map[sdk.FieldChange][]piece{}
	for entries, length := math.MaxInt, 2000; ; entries, length = min(entries, 512)/2, max(100, min(length/2, 500)) {
		c := &comment{Shared: s, differences: differences, entries: entries, length: length}
		c.write()
		if text := inert.ForLog(strings.ReplaceAll(c.String(), "\n\n\n", "\n\n")); len(text) <= limit || entries == 0 {
			return []byte(text)
		}
	}
}

func (c *comment) text(text string) string {
	return inert.Markdown(untagged(human.Clip(text, c.length)))
}

func (c *comment) line(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// most returns the number of entries that a list may have.
func (c *comment) most(usual int) int {
	if c.Verbose {
		return c.entries
	}
	return min(c.entries, usual)
}

// list writes its items as one block.
func list[T any](c *comment, all []T, usual int, write func(T)) {
	shown, rest := Some(all, c.most(usual))
	if len(all) > 0 {
		c.line("")
	}
	for _, item := range shown {
		write(item)
	}
	if rest != "" {
		c.line("- *%s*", rest)
	}
}

func (c *comment) write() {
	headline := c.Subtitle
	if c.Ring != nil {
		headline = c.Ring.Letter + ", " + c.Ring.Caption
	} else if c.Against != "" {
		headline = cmp.Or(c.ChangeSummary(), "no change")
	}
	c.line("## %s%s", c.text(Joined(": ", c.Title, headline)), If(c.IsUnknown(), " · verdict unknown"))
	list(c, c.Verdict.Reasons(), usualEntries, func(reason string) { c.line("> ❌ **Failed:** %s\n", c.text(reason)) })
	c.changes()
	list(c, c.Warnings, usualEntries, func(warning string) { c.line("> ⚠️ %s\n", c.text(warning)) })
	c.figures()
	c.opening()
	c.sections(c.Top())
	c.sections(c.Lead())
	c.findings()
	c.sections(c.Rest())
	c.tools()
	if all := c.AllArtifacts(); all != nil {
		c.folded("Artifacts", all.Blocks[0].Table)
	}
	c.footer()
}

func (c *comment) figures() {
	if len(c.Figures) == 0 {
		return
	}
	table, values := &Table{}, []any{}
	for _, figure := range c.Figures {
		table.Columns, values = append(table.Columns, Column{Title: figure.Label}), append(values, Plain.Bold(figure.Value))
	}
	table.Row(values...)
	c.table(table, 1)
}

func (c *comment) tools() {
	table := &Table{Columns: []Column{{Title: "Tool"}, {Title: "Server"}, {Title: "Tokens", IsNumber: true}}}
	for _, title := range c.Weights.Parts {
		table.Columns = append(table.Columns, Column{Title: title, IsNumber: true})
	}
	for _, tool := range c.Weights.Tools {
		table.Row(append([]any{tool.Name, tool.Server, tool.Tokens}, tool.Parts...)...)
	}
	c.folded(c.Weights.ToolsTitle, table)
}

func (c *comment) folded(title string, table *Table) {
	if table.Rows != nil {
		c.line("\n<details><summary>%s, the heaviest first</summary>", title)
		c.table(table, usualTools)
		c.line("\n</details>")
	}
}

func (c *comment) footer() {
	notes, parts := c.Footer, []string{"mcp-checkup " + version.String()}
	if c.Outcomes != nil {
		notes = slices.Concat(CheckNotes(c.Outcomes), notes)
	}
	notes, rest := Some(notes, max(1, c.most(usualEntries)))
	for _, note := range notes {
		parts = append(parts, c.text(note))
	}
	c.line("\n<sub>%s</sub>", Joined(" · ", append(parts, rest)...))
}

func (c *comment) sections(sections []*Section) {
	for _, section := range sections {
		c.line("\n### %s", c.text(Joined(": ", section.Title, section.Remark)))
		blocks, rest := Some(section.Blocks, c.most(usualEntries))
		for _, block := range blocks {
			switch {
			case block.Table != nil:
				c.table(block.Table, usualEntries)
			case block.Code != "":
				// An indented block stays code, whatever it holds.
				c.line("\n    %s", strings.ReplaceAll(inert.Lines(strings.TrimSpace(human.Clip(block.Code, 20*c.length))), "\n", "\n    "))
			default:
				c.line("\n%s", strings.TrimSpace(c.cells(block.Spans, "")))
			}
		}
		if rest != "" {
			c.line("\n*%s*", rest)
		}
	}
}

func (c *comment) cell(span Span) string {
	if span.Strong && span.Text != "" {
		return "<b>" + c.text(span.Text) + "</b>"
	}
	return c.text(span.Text)
}

func (c *comment) cells(spans []Span, separator string) string {
	var texts []string
	for _, span := range spans {
		texts = append(texts, c.cell(span))
	}
	return strings.Join(texts, separator)
}

func (c *comment) table(table *Table, usual int) {
	if table.Rows == nil {
		return
	}
	var titles, rules []string
	for _, column := range table.Columns {
		titles, rules = append(titles, c.text(column.Heading())), append(rules, cmp.Or(If(column.IsNumber, "--:"), "---"))
	}
	c.line("\n| %s |\n| %s |", strings.Join(titles, " | "), strings.Join(rules, " | "))
	rows, rest := Some(table.Rows, c.most(usual))
	for _, row := range rows {
		c.line("| %s |", c.cells(row.Cells, " | "))
	}
	if rest != "" {
		c.line("| *%s* |%s", rest, strings.Repeat(" |", len(titles)-1))
	}
	for _, row := range table.Foot {
		c.line("| %s |", c.cells(row.Cells, " | "))
	}
	// A server that was not measured is last in its table, and its note must not be lost with its row.
	var notes [][]Span
	for i, row := range table.Rows {
		for _, note := range row.SharedNotes() {
			if i < len(rows) || note.Tone == Bad {
				notes = append(notes, []Span{Plain.Bold(row.Cells[0]), note})
			}
		}
	}
	list(c, notes, usualEntries, func(note []Span) { c.line("- %s", c.cells(note, ": ")) })
}
