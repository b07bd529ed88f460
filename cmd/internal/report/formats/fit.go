package formats

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// fitted cuts the painted cells of a column to a width. A name loses its middle, as its end often tells it from the next.
func fitted(cells []string, width int, isFirst bool) []string {
	cut, alike := slices.Clone(cells), map[string][]int{}
	for i, cell := range cells {
		if ansi.StringWidth(cell) <= width {
			continue
		}
		if isProse := !isFirst && strings.Contains(cell, " "); isProse {
			cut[i] = ansi.Truncate(cell, width, "…")
		} else {
			cut[i] = withoutMiddle(cell, width)
			alike[ansi.Strip(cut[i])] = append(alike[ansi.Strip(cut[i])], i)
		}
	}
	// Names that differ only in what was cut show the place at which they part.
	for _, group := range alike {
		first := []rune(ansi.Strip(cells[group[0]]))
		same := len(first)
		for _, i := range group {
			other, count := []rune(ansi.Strip(cells[i])), 0
			for count < min(same, len(other)) && other[count] == first[count] {
				count++
			}
			same = count
		}
		head, start := width/3, ansi.StringWidth(string(first[:same]))-width/6
		for _, i := range group {
			switch {
			case same == len(first) && ansi.Strip(cells[i]) == string(first):
			case start <= head:
				cut[i] = ansi.Truncate(cells[i], width, "…")
			default:
				cut[i] = ansi.Truncate(ansi.Truncate(cells[i], head, "")+ansi.TruncateLeft(cells[i], start, "…"), width, "…")
			}
		}
	}
	return cut
}

func withoutMiddle(text string, width int) string {
	head := ansi.Truncate(text, (width-1)/2, "")
	// A wide character at the cut is kept whole, and may not fit.
	for drop := ansi.StringWidth(text) - (width - 1 - ansi.StringWidth(head)); ; drop++ {
		if cut := head + ansi.TruncateLeft(text, drop, "…"); ansi.StringWidth(cut) <= width {
			return cut
		}
	}
}
