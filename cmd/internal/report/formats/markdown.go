package formats

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// commentLimit is in bytes. GitHub takes 65,536 characters, and a bot may add a few.
const commentLimit = 64000

// Unless a report is verbose, a list has this many entries.
const (
	usualEntries  = 30
	usualFindings = 5 // of each check
	usualTools    = 10
)

// comment is Markdown in the making.
type comment struct {
	strings.Builder
	*Report
	paths       *paths
	differences map[sdk.FieldChange][]piece
	// entries bounds each list, and length each text.
	entries, length int
}

// Markdown shortens every list and text alike until the report has at most this many bytes, so that no part is lost whole.
func (r *Report) Markdown(limit int) []byte {
	paths, differences := newPaths(), map[sdk.FieldChange][]piece{}
	for entries, length := math.MaxInt, 2000; ; entries, length = min(entries, 512)/2, max(100, min(length/2, 500)) {
		c := &comment{Report: r, paths: paths, differences: differences, entries: entries, length: length}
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

// some returns the entries of a list that are shown, and a line on the rest or "".
func some[T any](c *comment, all []T, usual int) (shown []T, rest string) {
	most := c.entries
	if !c.Verbose {
		most = min(most, usual)
	}
	if len(all) <= most {
		return all, ""
	}
	return all[:most], "and " + human.Number(len(all)-most) + " more"
}

// list writes its items as one block.
func list[T any](c *comment, all []T, usual int, write func(T)) {
	shown, rest := some(c, all, usual)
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
	c.line("## %s", c.text(strings.TrimSuffix(c.Title+": "+c.headline(), ": ")))
	list(c, c.Problems(), usualEntries, func(problem string) { c.line("> ❌ **Failed:** %s\n", c.text(problem)) })
	c.changes()
	list(c, c.Warnings, usualEntries, func(warning string) { c.line("> ⚠️ %s\n", c.text(warning)) })
	c.figures()
	for _, section := range c.Lead {
		c.section(section)
	}
	c.findings()
	for _, section := range c.Sections {
		c.section(section)
	}
	c.tools()
	c.footer()
}

func (c *comment) headline() string {
	switch {
	case c.Grade != nil:
		return strings.TrimSuffix(c.Grade.Letter+", "+c.Grade.Caption, ", ")
	case c.Changes == nil:
		return c.Subtitle
	}
	return cmp.Or(c.changeSummary(), "no change")
}

// changeSummary is "" if all is as in the baseline.
func (r *Report) changeSummary() string {
	var parts []string
	if r.Changes.Tokens != 0 {
		parts = append(parts, signed(r.Changes.Tokens)+" tokens")
	}
	if count := len(r.Changes.Items); count > 0 {
		parts = append(parts, human.Counted(count, "change"))
	}
	if count := len(r.findingsThat(Finding.IsNew)); count > 0 {
		parts = append(parts, human.Counted(count, "new finding"))
	}
	return strings.Join(parts, " · ")
}

func (c *comment) changes() {
	if c.Changes == nil {
		return
	}
	c.line("\n### Changes against the baseline")
	if c.changeSummary() == "" {
		c.line("\nAll is as in %s.", c.text(c.Changes.Against))
	}
	list(c, c.findingsThat(func(finding Finding) bool { return finding.IsNew() && !finding.IsChange }), usualEntries, func(finding Finding) {
		c.line("- New: %s **%s** %s", severityMarks[finding.Severity], c.text(finding.Check), c.finding(finding))
	})
	list(c, c.Changes.Items, usualEntries, func(change Change) {
		c.line("- %s", c.text(capitalized(change.Summary)))
		fields, rest := some(c, change.Fields, usualFindings)
		for _, field := range fields {
			c.line("  - %s: %s", c.text(strings.TrimPrefix(field.Pointer, "/")), c.pieces(c.differenceOf(field)))
		}
		if rest != "" {
			c.line("  - *%s*", rest)
		}
	})
}

// differenceOf remembers, as a long report is written several times.
func (c *comment) differenceOf(field sdk.FieldChange) []piece {
	if c.differences[field] == nil {
		c.differences[field] = difference(field.Before, field.After, 60)
	}
	return c.differences[field]
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// pieces uses tags, since Markdown's own marks do not hold beside spaces and punctuation.
func (c *comment) pieces(pieces []piece) string {
	var text strings.Builder
	for _, next := range pieces {
		if text.Len() > 4*c.length {
			return text.String() + " *and more changes*"
		}
		text.WriteString(next.wrap(c.text(next.text)))
	}
	return text.String()
}

func (c *comment) figures() {
	table := &Table{Rows: []Row{{}}}
	for _, figure := range c.Figures {
		table.Columns, table.Rows[0].Cells = append(table.Columns, Column{Title: figure.Label}), append(table.Rows[0].Cells, Cell{Text: figure.Value, Strong: true})
	}
	if table.Columns != nil {
		c.table(table, 1)
	}
}

func (c *comment) tools() {
	table := &Table{Columns: []Column{{Title: "Tool"}, {Title: "Server"}, {"Tokens", true}}}
	for _, title := range c.Weights.Parts {
		table.Columns = append(table.Columns, Column{title, true})
	}
	for _, tool := range c.heaviestFirst() {
		cells := []Cell{{Text: tool.Name}, {Text: tool.Server}, {Text: human.Number(tool.Tokens)}}
		for _, part := range tool.Parts {
			cells = append(cells, Cell{Text: part})
		}
		table.Rows = append(table.Rows, Row{Cells: cells})
	}
	if table.Rows != nil {
		c.line("\n<details><summary>%s, the heaviest first</summary>", c.Weights.ToolsTitle)
		c.table(table, usualTools)
		c.line("\n</details>")
	}
}

func (c *comment) footer() {
	ran := 0
	var others, disabled []string
	for _, check := range c.Checks {
		switch check.Status {
		case engine.Ran:
			ran++
		case engine.Disabled:
			disabled = append(disabled, check.ID)
		default:
			others = append(others, check.ID+" "+check.State())
		}
	}
	if disabled != nil {
		others = append(others, strings.Join(disabled, ", ")+" disabled")
	}
	parts := []string{strings.TrimSpace("mcp-checkup " + c.Version)}
	if c.Checks != nil {
		parts = append(parts, human.Counted(ran, "check")+" ran")
	}
	notes, rest := some(c, append(others, c.Footer...), usualEntries)
	for _, note := range append(notes[:len(notes):len(notes)], rest) {
		if note != "" {
			parts = append(parts, c.text(note))
		}
	}
	c.line("\n<sub>%s</sub>", strings.Join(parts, " · "))
}
