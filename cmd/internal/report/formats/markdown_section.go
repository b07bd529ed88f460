package formats

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

func (c *comment) section(section Section) {
	c.line("\n### %s", c.text(strings.TrimSuffix(section.Title+": "+section.Remark, ": ")))
	blocks, rest := some(c, section.Blocks, usualEntries)
	for _, block := range blocks {
		switch {
		case block.Table != nil:
			c.table(block.Table, usualEntries)
		case block.Code != "":
			// An indented block stays code, whatever it holds.
			c.line("\n    %s", strings.ReplaceAll(inert.Lines(strings.TrimSpace(human.Clip(block.Code, 20*c.length))), "\n", "\n    "))
		default:
			c.line("\n%s", strings.TrimSpace(strings.Join(c.cells(block.Paragraph), "")))
		}
	}
	if rest != "" {
		c.line("\n*%s*", rest)
	}
}

func (c *comment) cells(cells []Cell) (texts []string) {
	for _, cell := range cells {
		text := c.text(cell.Text)
		if cell.Strong && text != "" {
			text = "<b>" + text + "</b>"
		}
		texts = append(texts, text)
	}
	return texts
}

func (c *comment) table(table *Table, usual int) {
	var titles, rules []string
	for _, column := range table.Columns {
		titles, rules = append(titles, c.text(column.Title)), append(rules, map[bool]string{true: "--:", false: "---"}[column.IsNumber])
	}
	c.line("\n| %s |\n| %s |", strings.Join(titles, " | "), strings.Join(rules, " | "))
	rows, rest := some(c, table.Rows, usual)
	var notes [][]Cell
	for _, row := range rows {
		c.line("| %s |", strings.Join(c.cells(row.Cells), " | "))
		for _, note := range row.Notes {
			notes = append(notes, []Cell{{Text: row.Cells[0].Text, Strong: true}, note})
		}
	}
	if rest != "" {
		c.line("| *%s* |%s", rest, strings.Repeat(" |", len(titles)-1))
	}
	for _, row := range table.Foot {
		c.line("| %s |", strings.Join(c.cells(row.Cells), " | "))
	}
	list(c, notes, usualEntries, func(note []Cell) { c.line("- %s", strings.Join(c.cells(note), ": ")) })
}
