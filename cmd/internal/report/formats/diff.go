package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
)

// Without --verbose, the terminal shows this many lines of a diff.
const usualDiffLines = 12

// Change is a paragraph on a drift, below which the terminal shows its diff.
func Change(indent int, drift baseline.Drift) Block {
	block := Paragraph(indent, 2, DriftTones[drift.Direction()].Of(drift.Summary), Muted.Of(If(drift.NoDiff != "", " ("+drift.NoDiff+")")))
	block.Diff = drift.Diff
	return block
}

// withholdPrivateText reduces a change in one of the user's own files to its place, without its text.
func (s *Shared) withholdPrivateText() {
	const note = "the text is left out, as the file does not come with the project"
	s.Drift = slices.Clone(s.Drift)
	for i := range s.Drift {
		if drift := &s.Drift[i]; drift.IsPrivate {
			drift.Diff, drift.Whole, drift.NoDiff = "", nil, note
		}
	}
	for i := range s.Listed {
		if s.Listed[i].IsPrivate {
			s.Listed[i].Evidence = note
		}
	}
}

// sentenceOn leaves a file's name at its start as it is.
func sentenceOn(drift baseline.Drift) string {
	if drift.File == "" || !strings.HasPrefix(drift.Summary, drift.File) {
		drift.Summary = Capitalized(drift.Summary)
	}
	return Joined(": ", drift.Summary, drift.NoDiff)
}

func diffLines(diff string) []string { return strings.Split(strings.TrimSuffix(diff, "\n"), "\n") }

func (t *terminal) diff(indent int, diff string) {
	if diff == "" {
		return
	}
	lines, rest := briefly(t, diffLines(diff), usualDiffLines)
	for _, line := range lines {
		tone := cmp.Or(map[string]Tone{"+": Good, "-": Bad}[line[:min(1, len(line))]], Muted)
		t.paragraph(indent, 2, tone.Of(untagged(line)))
	}
	t.rest(indent, rest)
}

// diff writes a block of code inside a list's item. Its fence is longer than any that the text could close it with.
func (c *comment) diff(diff string) {
	lines, rest := Some(diffLines(diff), c.most(usualEntries))
	fence := "```"
	for i, line := range lines {
		for lines[i] = inert.Line(untagged(human.Clip(line, c.length))); strings.Contains(lines[i], fence); {
			fence += fence
		}
	}
	c.line("  %sdiff\n  %s\n  %[1]s", fence, strings.Join(lines, "\n  "))
	if rest != "" {
		c.line("  *%s*", rest)
	}
}
