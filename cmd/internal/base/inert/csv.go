package inert

import (
	"strings"
	"unicode"
)

// formulaSigns start a formula, in their plain, full-width and small forms.
const formulaSigns = "=+-@＝＋－＠﹦﹢﹣﹫−"

// Cell returns text as one line, with an apostrophe before what a spreadsheet would take for a formula.
// In many locales a semicolon starts a cell too.
func Cell(text string) string {
	parts := strings.Split(Line(text), ";")
	for i, part := range parts {
		start := strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
		if strings.IndexAny(start, formulaSigns) == 0 {
			parts[i] = "'" + part
		}
	}
	if text = strings.Join(parts, ";"); strings.Contains(text, "##") {
		return ForLog(text)
	}
	return text
}
