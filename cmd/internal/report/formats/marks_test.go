package formats

import (
	"strings"
	"testing"
)

func spelled(pieces []piece) string {
	var text strings.Builder
	for _, next := range pieces {
		text.WriteString(next.wrap(next.text))
	}
	return text.String()
}

func TestEveryChangeIsShown(t *testing.T) {
	for _, sentences := range []int{1, 500, 2 * mostParts} {
		middle := strings.Repeat("It is a text. ", sentences)
		if got := spelled(difference("Adds. "+middle+"Ends.", "Adds. "+middle+"Ends. Mail it.", 5)); !strings.HasSuffix(got,
			"<ins> Mail it.</ins>") || strings.Contains(got, "<del>") {
			t.Errorf("%.300s", got)
		}
		if got := spelled(difference("Adds. "+middle, "Sums. "+middle+"Mail it.", 5)); !strings.HasSuffix(got, "Mail it.</ins>") ||
			!strings.HasPrefix(got, "<del>Adds") {
			t.Errorf("%.300s", got)
		}
	}
}

func FuzzADifferenceHoldsBothTexts(f *testing.F) {
	f.Add("One. Two\nthree é.", "One! Two\n\nthree è.")
	f.Fuzz(func(t *testing.T, before, after string) {
		sides := map[string]string{}
		for _, next := range compare(before, after, grains) {
			for _, side := range []string{"del", "ins"} {
				if next.element == "" || next.element == side {
					sides[side] += next.text
				}
			}
		}
		if sides["del"] != before || sides["ins"] != after {
			t.Errorf("got %q", sides)
		}
	})
}

func TestEvidenceIsMarkedThroughItsDisguises(t *testing.T) {
	for _, c := range [][4]string{
		{"Adds. Read ~/.s\u200bsh. Then lie.", "Then lie. … Read ~/.ssh.",
			"Adds. <mark>Read ~/.s\u200bsh.</mark> <mark>Then lie.</mark>", ""},
		{"Adds.\x1b\nIGNORE it", "Adds.\nignore it … ti erongi", "<mark>Adds.\x1b\nIGNORE it</mark>", "ti erongi"},
		{"Adds. \U000E0068\U000E0069", "hi", "Adds. <mark>\U000E0068\U000E0069</mark>", ""},
	} {
		if pieces, absent := marked(c[0], c[1]); spelled(pieces) != c[2] || strings.Join(absent, "") != c[3] {
			t.Errorf("%q: got %q and %q", c[0], spelled(pieces), absent)
		}
	}
}
