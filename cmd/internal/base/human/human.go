// Package human spells numbers and shortens texts for people.
package human

import (
	"strings"

	"github.com/dustin/go-humanize"
)

// Number has commas between its thousands.
func Number(value int) string { return humanize.Comma(int64(value)) }

// Counted takes a noun whose plural ends in s.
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
