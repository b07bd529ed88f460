package formats

import (
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var severityMarks = map[sdk.Severity]string{sdk.High: "🔴 high", sdk.Medium: "🟠 medium", sdk.Low: "🔵 low"}

func (c *comment) findings() {
	if c.Outcomes == nil {
		return
	}
	c.line("\n### Findings: %s%s", Tally(c.Findings), If(c.IsPartial(), " in what could be checked"))
	groups := ByCheck(c.Findings)
	shown, _ := Some(groups, c.most(len(groups)))
	for _, group := range shown {
		check, usual := group[0].By, usualFindings
		if check.Severity == sdk.High {
			usual = usualEntries
		}
		c.line("\n%s **%s** %s", severityMarks[check.Severity], c.text(check.ID), c.text(check.Title))
		list(c, group, usual, func(finding checkup.Finding) {
			if finding.By.Remedy != check.Remedy && check.Remedy != "" {
				c.line("\n→ %s\n", c.text(check.Remedy))
			}
			check = finding.By // a finding can have a remedy of its own
			c.line("- %s", c.finding(finding))
			if finding.Evidence != "" && (!finding.IsChange() || c.Against == "") {
				var lines []string
				for line := range strings.Lines(human.Clip(finding.Evidence, c.length)) {
					lines = append(lines, c.text(strings.TrimSpace(line)))
				}
				c.line("  > %s", strings.Join(lines, "<br>"))
			}
		})
		if check.Remedy != "" {
			c.line("\n→ %s", c.text(check.Remedy))
		}
	}
	var others []string
	for _, group := range groups[len(shown):] {
		others = append(others, fmt.Sprintf("%s (%s)", group[0].Check, human.Number(len(group))))
	}
	if others != nil {
		c.line("\nAlso: %s", (&comment{length: 2000}).text(strings.Join(others, ", ")))
	}
	if len(c.Waived) > 0 {
		c.line("\n<details><summary>%s</summary>", human.Counted(len(c.Waived), "waived finding"))
		list(c, c.Waived, usualEntries, func(f checkup.Finding) {
			c.line("- **%s** %s. Until %s: %s", c.text(f.Check), c.finding(f), c.text(f.Waiver.Expires), c.text(f.Waiver.Reason))
		})
		c.line("\n</details>")
	}
}

func (c *comment) finding(finding checkup.Finding) string {
	remarks := Joined(" · ", c.text(remarkOf(finding)), If(finding.ReportOnly, "report only"), c.text(c.paths.place(finding)))
	return Joined(": ", c.cell(Plain.Bold(finding.Subject())), c.text(finding.Summary)) + If(remarks != "", " <sub>"+remarks+"</sub>")
}

func (c *comment) changes() {
	if c.Against == "" {
		return
	}
	c.line("\n### Changes against the baseline")
	if c.ChangeSummary() == "" {
		c.line("\nAll is as in %s.", c.text(c.Against))
	}
	isNewFinding := func(f checkup.Finding) bool { return f.IsNew() && !f.IsChange() }
	list(c, lists.Filter(c.Findings, isNewFinding), usualEntries, func(f checkup.Finding) {
		c.line("- New: %s **%s** %s", severityMarks[f.Severity], c.text(f.Check), c.finding(f))
	})
	list(c, c.Drift, usualEntries, func(drift baseline.Drift) {
		c.line("- %s", c.text(sentenceOn(drift)))
		if drift.Diff != "" {
			c.diff(drift.Diff)
			return
		}
		fields, rest := Some(drift.Whole, c.most(usualFindings))
		for _, field := range fields {
			c.line("  - %s: %s", c.text(strings.TrimPrefix(field.Pointer, "/")), c.difference(field))
		}
		if rest != "" {
			c.line("  - *%s*", rest)
		}
	})
}

// difference uses tags, since Markdown's own marks do not hold beside spaces and punctuation.
func (c *comment) difference(field sdk.FieldChange) string {
	if c.differences[field] == nil { // a long report is written several times
		c.differences[field] = difference(field.Before, field.After, 60)
	}
	var text strings.Builder
	for _, next := range c.differences[field] {
		if text.Len() > 4*c.length {
			return text.String() + " *and more changes*"
		}
		text.WriteString(next.wrap(c.text(next.text)))
	}
	return text.String()
}
