package formats

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var severityMarks = map[sdk.Severity]string{sdk.High: "🔴 high", sdk.Medium: "🟠 medium", sdk.Low: "🔵 low"}

// Tally counts the findings that are not waived by severity, the highest first. It is "none" if there are none.
func (r *Report) Tally() string {
	counts := map[sdk.Severity]int{}
	for _, finding := range r.findingsThat(isOpen) {
		counts[finding.Severity]++
	}
	var parts []string
	for _, severity := range []sdk.Severity{sdk.High, sdk.Medium, sdk.Low} {
		if counts[severity] > 0 {
			parts = append(parts, human.Number(counts[severity])+" "+string(severity))
		}
	}
	return cmp.Or(strings.Join(parts, " · "), "none")
}

func byCheck(findings []Finding) (groups [][]Finding) {
	positions := map[string]int{}
	for _, finding := range findings {
		if _, isKnown := positions[finding.Check]; !isKnown {
			positions[finding.Check], groups = len(groups), append(groups, nil)
		}
		groups[positions[finding.Check]] = append(groups[positions[finding.Check]], finding)
	}
	return groups
}

func (c *comment) findings() {
	if c.Checks == nil {
		return
	}
	c.line("\n### Findings: %s", c.Tally())
	checks, groups := c.checksByID(), byCheck(c.findingsThat(isOpen))
	shown, _ := some(c, groups, len(groups))
	for _, group := range shown {
		check, usual := checks[group[0].Check], usualFindings
		if check.Severity == sdk.High {
			usual = usualEntries
		}
		c.line("\n%s **%s** %s", severityMarks[check.Severity], c.text(check.ID), c.text(check.Title))
		list(c, group, usual, func(finding Finding) {
			c.line("- %s", c.finding(finding))
			if finding.Evidence != "" && (!finding.IsChange || c.Changes == nil) {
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
	if waived := c.findingsThat(func(finding Finding) bool { return !isOpen(finding) }); len(waived) > 0 {
		c.line("\n<details><summary>%s</summary>", human.Counted(len(waived), "waived finding"))
		list(c, waived, usualEntries, func(finding Finding) {
			c.line("- **%s** %s. Until %s: %s", c.text(finding.Check), c.finding(finding), c.text(finding.Waiver.Expires), c.text(finding.Waiver.Reason))
		})
		c.line("\n</details>")
	}
}

func (c *comment) finding(finding Finding) string {
	text := c.text(finding.Summary)
	if subject := finding.Subject(); subject != "" {
		text = "<b>" + c.text(subject) + "</b>: " + text
	}
	var remarks []string
	for _, remark := range []string{finding.Remark, map[bool]string{true: "report only"}[finding.ReportOnly], c.paths.place(finding)} {
		if remark != "" {
			remarks = append(remarks, c.text(remark))
		}
	}
	if remarks != nil {
		text += " <sub>" + strings.Join(remarks, " · ") + "</sub>"
	}
	return text
}
