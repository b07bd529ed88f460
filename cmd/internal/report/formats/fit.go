package formats

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

// fitted cuts the painted cells of a column to a width. A name loses its middle, as its end often tells it from the next.
func fitted(cells []string, width int, isFirst bool) []string {
	cut, names := slices.Clone(cells), []int{}
	for i, cell := range cells {
		if ansi.StringWidth(cell) <= width {
			continue
		}
		if isProse := !isFirst && strings.Contains(cell, " "); isProse {
			cut[i] = ansi.Truncate(cell, width, "…")
		} else {
			cut[i], names = withoutMiddle(cell, width), append(names, i)
		}
	}
	// Names that differ only in what was cut are cut again, to show where they differ. That may take several rounds.
	for range 4 {
		for _, alike := range lists.GroupBy(names, func(i int) string { return ansi.Strip(cut[i]) }) {
			first, last := ansi.Strip(cells[alike[0]]), ansi.Strip(cells[alike[0]])
			for _, i := range alike {
				first, last = min(first, ansi.Strip(cells[i])), max(last, ansi.Strip(cells[i]))
			}
			if first == last {
				continue
			}
			for _, i := range alike {
				cut[i] = around(cells[i], sharedWidth([]rune(first), []rune(last)), width)
			}
		}
	}
	return cut
}

func sharedWidth(one, other []rune) int {
	count := 0
	for count < min(len(one), len(other)) && one[count] == other[count] {
		count++
	}
	return ansi.StringWidth(string(one[:count]))
}

// around keeps the start, what stands at a column, and the end.
func around(text string, column, width int) string {
	head, start := width/4, column-width/8
	if start <= head {
		return ansi.Truncate(text, width, "…")
	}
	return ansi.Truncate(text, head, "") + withoutMiddle(ansi.TruncateLeft(text, start, "…"), width-head)
}

func withoutMiddle(text string, width int) string {
	if width < 2 || ansi.StringWidth(text) <= width {
		return ansi.Truncate(text, width, "…")
	}
	head := ansi.Truncate(text, (width-1)/2, "")
	// A wide character at the cut is kept whole, and may not fit.
	for drop := ansi.StringWidth(text) - (width - 1 - ansi.StringWidth(head)); ; drop++ {
		if cut := head + ansi.TruncateLeft(text, drop, "…"); ansi.StringWidth(cut) <= width {
			return cut
		}
	}
}
