package baseline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/listdiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

const (
	// Comparing takes quadratic time. If more lines than this lie between the first and the last change, they all count as replaced.
	mostCompared = 3000

	// These limit a diff: the lines around a change, the lines of each removed or added run, and the total after which no new hunk starts.
	contextLines = 1
	longestRun   = 12
	longestDiff  = 40
)

// hunk replaces the lines from was to wasEnd with those from now to nowEnd. They count from 0.
type hunk struct{ was, wasEnd, now, nowEnd int }

// unified returns a diff of bounded size for two texts that differ, and the first line of the later text that differs.
func unified(before, after string) (diff string, line int) {
	was, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	all := hunks(was, now)
	var lines []string
	shownTo := 0 // in was
	for i, h := range all {
		if len(lines) >= longestDiff {
			lines = append(lines, fmt.Sprintf("… and %d more changes", len(all)-i))
			break
		}
		lead, trail := min(contextLines, h.was-shownTo), min(contextLines, len(was)-h.wasEnd)
		shownTo = h.wasEnd + trail
		removed, added := was[h.was:h.wasEnd], now[h.now:h.nowEnd]
		lines = slices.Concat(lines, []string{fmt.Sprintf("@@ -%s +%s @@", span(h.was-lead, shownTo), span(h.now-lead, h.nowEnd+trail))},
			marked(" ", was[h.was-lead:h.was], nil),
			marked("-", removed, added), marked("+", added, removed),
			marked(" ", was[h.wasEnd:shownTo], nil))
	}
	return strings.Join(lines, "\n"), max(1, min(all[0].now+1, len(now)))
}

func span(start, end int) string { return fmt.Sprintf("%d,%d", min(start+1, end), end-start) }

// marked prefixes lines with a mark.
// It cuts a long line to where it differs from its counterpart, so that a change far to the right can be seen.
func marked(mark string, lines, counterparts []string) (shown []string) {
	for i, line := range lines[:min(len(lines), longestRun)] {
		text, shared := []rune(strings.TrimSuffix(line, "\n")), 0
		if len(text) > jsondiff.ExcerptLength && i < len(counterparts) {
			shared = lists.SharedStart(text, []rune(counterparts[i]))
		}
		shown = append(shown, mark+jsondiff.Excerpt(text, shared))
	}
	if len(lines) > longestRun {
		shown = append(shown, fmt.Sprintf("%s… and %d more lines", mark, len(lines)-longestRun))
	}
	return shown
}

func hunks(was, now []string) (all []hunk) {
	head := lists.SharedStart(was, now)
	whole := hunk{head, len(was), head, len(now)}
	for min(whole.wasEnd, whole.nowEnd) > head && was[whole.wasEnd-1] == now[whole.nowEnd-1] {
		whole.wasEnd, whole.nowEnd = whole.wasEnd-1, whole.nowEnd-1
	}
	if max(whole.wasEnd, whole.nowEnd)-head > mostCompared {
		return []hunk{whole}
	}
	for _, c := range listdiff.Changes(was[head:whole.wasEnd], now[head:whole.nowEnd], 0) {
		all = append(all, hunk{head + c.Was, head + c.WasEnd, head + c.Now, head + c.NowEnd})
	}
	return all
}
