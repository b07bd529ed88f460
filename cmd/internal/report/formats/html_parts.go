package formats

import (
	"html/template"
	"strings"
)

// PageStyle returns the style sheet of the reports, for a page that is to look like them.
func PageStyle() string { return style }

// HTML returns a section's heading and blocks, as a report's page has them.
func (s *Section) HTML() (template.HTML, error) {
	var out strings.Builder
	err := pageTemplate().ExecuteTemplate(&out, "section", s)
	return template.HTML(out.String()), err
}

// Painted returns spans as one inert line for the terminal.
func (s Style) Painted(spans ...Span) string { return (&terminal{Style: s}).paint(spans...) }
