package configedit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/listdiff"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

const (
	contextLines = 3
	// A diff shows only parts of a line that is longer than longestLine bytes: up to longestChange bytes of
	// each change, and windowMargin bytes around it.
	longestLine   = 240
	longestChange = 2000
	windowMargin  = 60
)

// change replaces some pieces of the earlier text with some of the later.
type change struct{ was, now span }

// side is one of the two texts.
type side struct {
	text string
	// starts has the offset of each line, and then the end.
	starts  []int
	shown   []span
	secrets []mask.Match
}

// row is a line of the diff: a hunk's header, or the parts that are shown of a line of one side.
type row struct {
	mark    string
	side    *side
	line    span
	windows []span
}

// Diff returns a unified diff of a file as it is on disk, safe to print, or "" if its text stays the same.
// It masks the given secrets, and those that a value's key or shape gives away.
func Diff(file string, before, after []byte, secrets []string) string {
	was, now := newSide(before), newSide(after)
	if was.text == now.text {
		return ""
	}
	rows := diffRows(was, now)
	masker, sides := new(mask.Masker), []*side{was, now}
	for _, secret := range secrets {
		masker.Learn("secret", secret)
	}
	for _, s := range sides {
		s.secrets = secretsInValues(formatOf(file, []byte(s.text)), s.text, s.isInSight, masker)
	}
	for _, s := range sides {
		for _, part := range s.shown {
			s.secrets = append(s.secrets, secretsInText(s.text, part, masker, secrets)...)
		}
		s.secrets = mask.Merge(s.secrets)
	}
	lines := []string{"--- " + inert.Line(file), "+++ " + inert.Line(file)}
	for _, r := range rows {
		lines = append(lines, r.String())
	}
	return inert.Lines(strings.Join(lines, "\n")) + "\n"
}

func newSide(raw []byte) *side {
	text, err := textfile.Decode(raw)
	if err != nil {
		text = []byte("(not text)\n")
	}
	if endsLinesInCR(text) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	s := &side{text: strings.ReplaceAll(string(text), "\r\n", "\n")}
	if s.text != "" && !strings.HasSuffix(s.text, "\n") {
		s.text += "\n"
	}
	s.starts = s.split(span{0, len(s.text)}, "\n")
	return s
}

// split returns where the pieces of a part start, and then its end. Each piece ends in one of the marks.
func (s *side) split(part span, marks string) []int {
	starts := []int{part.start}
	for at := part.start; at < part.end; at++ {
		if at+1 == part.end || strings.IndexByte(marks, s.text[at]) >= 0 {
			starts = append(starts, at+1)
		}
	}
	return starts
}

func (s *side) isInSight(at span) bool {
	i, _ := slices.BinarySearchFunc(s.shown, at.start, func(part span, start int) int { return part.end - start })
	return i < len(s.shown) && s.shown[i].start < at.end
}

// compare finds the pieces that differ, by their numbers.
func compare(was, now *side, wasStarts, nowStarts []int) (changes []change) {
	pieces := func(text string, starts []int) []string {
		all := make([]string, len(starts)-1)
		for i := range all {
			all[i] = text[starts[i]:starts[i+1]]
		}
		return all
	}
	for _, c := range listdiff.Changes(pieces(was.text, wasStarts), pieces(now.text, nowStarts), time.Second) {
		changes = append(changes, change{span{c.Was, c.WasEnd}, span{c.Now, c.NowEnd}})
	}
	return changes
}

func diffRows(was, now *side) (rows []row) {
	for changes := compare(was, now, was.starts, now.starts); len(changes) > 0; {
		count := 1
		for count < len(changes) && changes[count].was.start-changes[count-1].was.end <= 2*contextLines {
			count++
		}
		first, last := changes[0], changes[count-1]
		lead, trail := min(contextLines, first.was.start), min(contextLines, len(was.starts)-1-last.was.end)
		rows = append(rows, row{mark: fmt.Sprintf("@@ -%s +%s @@",
			lineRange(first.was.start-lead, last.was.end+trail), lineRange(first.now.start-lead, last.now.end+trail))})
		at := first.was.start - lead
		for _, c := range changes[:count] {
			removed, added := changedParts(was, now, c)
			kept := was.rows(" ", span{at, c.was.start}, nil)
			rows = slices.Concat(rows, kept, was.rows("-", c.was, removed), now.rows("+", c.now, added))
			at = c.was.end
		}
		rows, changes = append(rows, was.rows(" ", span{at, at + trail}, nil)...), changes[count:]
	}
	return rows
}

func lineRange(start, end int) string { return fmt.Sprintf("%d,%d", min(start+1, end), end-start) }

// changedParts narrows changed lines down to the items that differ.
func changedParts(was, now *side, lines change) (removed, added []span) {
	wasStarts := was.split(span{was.starts[lines.was.start], was.starts[lines.was.end]}, ",\n")
	nowStarts := now.split(span{now.starts[lines.now.start], now.starts[lines.now.end]}, ",\n")
	for _, c := range compare(was, now, wasStarts, nowStarts) {
		old, fresh := span{wasStarts[c.was.start], wasStarts[c.was.end]}, span{nowStarts[c.now.start], nowStarts[c.now.end]}
		for old.start < old.end && fresh.start < fresh.end && was.text[old.start] == now.text[fresh.start] {
			old.start, fresh.start = old.start+1, fresh.start+1
		}
		for old.start < old.end && fresh.start < fresh.end && was.text[old.end-1] == now.text[fresh.end-1] {
			old.end, fresh.end = old.end-1, fresh.end-1
		}
		removed, added = append(removed, old), append(added, fresh)
	}
	return removed, added
}

func (s *side) rows(mark string, lines span, changed []span) (rows []row) {
	for i := lines.start; i < lines.end; i++ {
		line := span{s.starts[i], s.starts[i+1] - 1}
		r := row{mark, s, line, []span{line}}
		if line.end-line.start > longestLine {
			r.windows = s.windows(line, changed)
		}
		for _, window := range r.windows {
			s.shown = joinSpan(s.shown, window)
		}
		rows = append(rows, r)
	}
	return rows
}

func (s *side) windows(line span, changed []span) (windows []span) {
	for _, part := range changed {
		if part.start <= line.end && part.end >= line.start {
			start := max(line.start, part.start-windowMargin)
			windows = joinSpan(windows, s.whole(start, min(line.end, part.end+windowMargin, start+longestChange)))
		}
	}
	if windows == nil {
		return []span{s.whole(line.start, line.start+2*windowMargin)}
	}
	return windows
}

// whole widens a span so that it does not cut through a character.
func (s *side) whole(start, end int) span {
	for !utf8.RuneStart(s.text[start]) {
		start--
	}
	for !utf8.RuneStart(s.text[end]) {
		end++
	}
	return span{start, end}
}

// joinSpan appends a span, or merges it with the last one if they touch.
func joinSpan(parts []span, next span) []span {
	if last := len(parts) - 1; last >= 0 && next.start <= parts[last].end+1 {
		parts[last].end = max(parts[last].end, next.end)
		return parts
	}
	return append(parts, next)
}

func (r row) String() string {
	text, at := r.mark, r.line.start
	for _, window := range r.windows {
		if window.start > at {
			text += "…"
		}
		var inside []mask.Match
		for _, secret := range r.side.secrets {
			if start, end := max(secret.Start, window.start), min(secret.End, window.end); start < end {
				inside = append(inside, mask.Match{Start: start - window.start, End: end - window.start})
			}
		}
		text, at = text+mask.Replace(r.side.text[window.start:window.end], inside), window.end
	}
	if at < r.line.end {
		text += "…"
	}
	return strings.ReplaceAll(text, "\t", "    ")
}
