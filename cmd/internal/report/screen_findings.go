package report

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// causes holds the findings of one severity, grouped by check, and their place on the screen.
type causes struct {
	*budget
	*slot
	groups [][]checkup.Finding
}

func (b *budget) causes(p *paragraph, isOfRank func(checkup.Finding) bool) causes {
	findings := worstFirst(lists.Filter(b.Findings, isOfRank))
	return causes{b, p.slot(), lists.GroupBy(findings, func(f checkup.Finding) string { return string(f.Severity) + f.Check })}
}

func labelOf(finding checkup.Finding, text string) formats.Span {
	return formats.SeverityTones[finding.Severity].Bold(formats.Joined(" ", strings.ToUpper(string(finding.Severity)), text))
}

func timesOf(group []checkup.Finding) string {
	return formats.If(len(group) > 1, " ×"+human.Number(len(group)))
}

// packed has only ids and counts.
func (c causes) packed(rows int, groups [][]checkup.Finding) []string {
	var items []formats.Span
	for i, group := range groups {
		text := group[0].Check + strings.TrimSpace(timesOf(group))
		if i == 0 || group[0].Severity != groups[i-1][0].Severity {
			items = append(items, labelOf(group[0], text))
		} else {
			items = append(items, formats.SeverityTones[group[0].Severity].Of(text))
		}
	}
	return c.flow(rows, formats.Span{}, " ", items)
}

// line has the id, the title, the count and the first subjects.
func (c causes) line(group []checkup.Finding) []string {
	var subjects []string
	for _, same := range lists.GroupBy(group, checkup.Finding.Subject) {
		if subject := same[0].Subject(); subject != "" {
			subjects = append(subjects, subject)
		}
	}
	label := labelOf(group[0], group[0].Check)
	remark := timesOf(group) + formats.If(slices.ContainsFunc(group, checkup.Finding.IsNew), " (new)") +
		formats.If(group[0].ReportOnly, " (report only)") + formats.If(subjects != nil, ": ")
	room := formats.Width - 5 - formats.WidthOf(label, faint(remark))
	title := formats.Shortened(group[0].By.Title, max(1, room-formats.WidthOf(faint(firstNames(subjects, room/3)))))
	spans := []formats.Span{label, formats.Plain.Of("  " + title + remark), bold(firstNames(subjects, room-formats.WidthOf(faint(title))))}
	return c.within(1, formats.Block{Spans: spans, Indent: 2})
}

// pack shows as many ids as it can in at most this many rows.
func (c causes) pack(most int) {
	c.grow(c.slot, most, func(rows int) []string { return c.packed(rows, c.groups) })
}

// unpack gives the first checks a line each, but only while the ids of all the others still fit.
func (c causes) unpack(most int) {
	c.grow(c.slot, most, func(rows int) (lines []string) {
		own := min(rows, len(c.groups))
		for own > 0 && own+len(c.packed(rows+1, c.groups[own:])) > rows {
			own--
		}
		for _, group := range c.groups[:own] {
			lines = append(lines, c.line(group)...)
		}
		return append(lines, c.packed(rows-own, c.groups[own:])...)
	})
}

// detail shows each finding as the long report does, for as many causes as fit. It returns the remedies that it has shown.
func (c causes) detail(withEvidence bool) (remedies []string) {
	var told []string
	for i, group := range c.groups {
		group = slices.Clone(group)
		for j := 0; !withEvidence && j < len(group); j++ {
			group[j].Evidence = ""
		}
		var s formats.Section
		listFindings(&s, labelOf(group[0], group[0].Check), "", group)
		told = append(told, c.draw(s.Blocks...)...)
		lines := slices.Clone(told)
		for _, later := range c.groups[i+1:] {
			lines = append(lines, c.line(later)...)
		}
		// What is there already may tell more of the later causes.
		if withEvidence && i+1 < len(c.groups) {
			continue
		}
		if !c.try(c.slot, lines) {
			break
		}
		remedies = append(remedies, group[0].By.Remedy)
	}
	return remedies
}

// gapBlocks returns a block for each cause, with the cause's first line.
func gapBlocks(gaps []gap) (blocks []formats.Block) {
	firstLine := func(g gap) string { return strings.SplitN(g.cause, "\n", 2)[0] }
	for _, group := range lists.GroupBy(gaps, func(g gap) string { return g.noun + g.state + firstLine(g) }) {
		var all []string
		for _, g := range group {
			all = append(all, g.name)
		}
		label := gapLabel(group[0], firstNames(all, 28), len(all))
		blocks = append(blocks, formats.Paragraph(2, 2, label, withShortWords(firstLine(group[0]))))
	}
	return blocks
}

// withShortWords keeps a long path from pushing out the cause that follows it.
func withShortWords(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = formats.Shortened(word, formats.Width/2)
	}
	return strings.Join(words, " ")
}

func gapLabel(g gap, name string, count int) formats.Span {
	return red(formats.Joined(" ", formats.Capitalized(g.noun)+formats.If(count > 1, "s"), formats.If(g.name != "", name), g.state) + ": ")
}

// wholeGaps shows all that is known about each gap.
func wholeGaps(gaps []gap) (blocks []formats.Block) {
	for _, g := range gaps {
		first, rest, _ := strings.Cut(g.cause, "\n")
		blocks = append(blocks, formats.Paragraph(2, 2, gapLabel(g, g.name, 1), first))
		for line := range strings.Lines(rest) {
			blocks = append(blocks, formats.Paragraph(4, 2, faint(strings.TrimSpace(line))))
		}
		if g.place != "" {
			blocks = append(blocks, formats.Paragraph(4, 2, faint("configured at "+g.place)))
		}
	}
	return blocks
}
