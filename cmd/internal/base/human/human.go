// Package human spells numbers and shortens texts for people.
package human

import (
	"strings"

	"github.com/dustin/go-humanize"
)

// Number formats a number with commas between the thousands.
func Number(value int) string { return humanize.Comma(int64(value)) }

// Counted writes a count and its noun. The noun's plural must end in s.
func Counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return Number(count) + " " + noun
}

// Clip keeps at most this many bytes of a text, and marks the cut.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
