package formats

import (
	"regexp"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/listdiff"
)

// A text is compared by sentences, and what differs then by words.
var grains = []*regexp.Regexp{regexp.MustCompile(`[^.\n]+[.\n]*|[.\n]+`), regexp.MustCompile(`[\pL\pN_]+|\s+|.`)}

// Comparing is quadratic, so a text of more parts than this counts as replaced whole.
const mostParts = 3000

// difference marks every change, and keeps this many bytes around each.
func difference(before, after string, around int) []piece {
	return trimPlain(compare(before, after, grains), around)
}

func compare(before, after string, grains []*regexp.Regexp) (pieces []piece) {
	replaced := []piece{{before, "del"}, {after, "ins"}}
	if len(grains) == 0 || before == "" || after == "" {
		return replaced
	}
	was, now := grains[0].FindAllString(before, mostParts+1), grains[0].FindAllString(after, mostParts+1)
	if len(was) > mostParts || len(now) > mostParts {
		return aroundShared(before, after, grains)
	}
	var removed, added string
	flush := func() { pieces, removed, added = append(pieces, compare(removed, added, grains[1:])...), "", "" }
	for _, run := range listdiff.Runs(was, now) {
		switch {
		case run.IsRemoved:
			removed += run.Text
		case run.IsAdded:
			added += run.Text
		default:
			flush()
			pieces = append(pieces, piece{run.Text, ""})
		}
	}
	flush()
	return pieces
}

// aroundShared strips the words that two long texts share at either end, which usually leaves little to compare.
func aroundShared(before, after string, grains []*regexp.Regexp) []piece {
	head, tail := 0, 0
	for head < min(len(before), len(after)) && before[head] == after[head] {
		head++
	}
	head = strings.LastIndexByte(before[:head], ' ') + 1
	for tail < min(len(before), len(after))-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	_, end, _ := strings.Cut(before[len(before)-tail:], " ")
	if head == 0 && end == "" {
		grains = nil
	}
	middle := compare(before[head:len(before)-len(end)], after[head:len(after)-len(end)], grains)
	return append(append([]piece{{before[:head], ""}}, middle...), piece{end, ""})
}
