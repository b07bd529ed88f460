package formats

import (
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
)

// Format is one way to write a report.
type Format struct {
	Name string
	// Endings are those of the files that are taken to be in this format.
	Endings []string
	Write   func(*Report) ([]byte, error)
}

// Formats lists them all. Each command that has a report offers them.
var Formats = []Format{
	{"markdown", []string{".md", ".markdown"}, func(r *Report) ([]byte, error) { return r.Markdown(commentLimit), nil }},
	{"html", []string{".html", ".htm"}, (*Report).html},
	{"sarif", []string{".sarif", ".sarif.json"}, (*Report).sarif},
	{"junit", []string{".xml"}, (*Report).junit},
	{"badge", nil, (*Report).badge},
}

func signed(value int) string {
	if value > 0 {
		return "+" + human.Number(value)
	}
	return human.Number(value)
}

// percent never shows something as nothing.
func percent(value float64) string {
	if value > 0 && value < 0.1 {
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", value)
}
