package share

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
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

func number(value int) string { return humanize.Comma(int64(value)) }

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return number(count) + " " + noun
}

func signed(value int) string {
	if value > 0 {
		return "+" + number(value)
	}
	return number(value)
}

// percent never shows something as nothing.
func percent(value float64) string {
	if value > 0 && value < 0.1 {
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", value)
}

// clip keeps at most this many bytes of a text.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
