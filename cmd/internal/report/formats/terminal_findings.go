package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Without --verbose a check shows this many findings in full, and then names this many more.
var shownInFull = map[sdk.Severity]int{sdk.High: 20, sdk.Medium: 5, sdk.Low: 5}

const shownByName = 40

// findings lists the findings of one check.
func (t *terminal) findings(findings []checkup.Finding) {
	check := findings[0].By
	if t.Verbose && check.Description != "" {
		t.paragraph(4, 0, Muted.Of(check.Description))
	}
	shown, rest := briefly(t, findings, shownInFull[check.Severity])
	for i, finding := range shown {
		if finding.By.Remedy != check.Remedy && i > 0 && check.Remedy != "" {
			t.paragraph(4, 2, Good.Of("→ "+check.Remedy))
		}
		check = finding.By // a finding can have a remedy of its own
		t.finding(finding, len(findings) > 1)
	}
	var names []string
	for _, finding := range findings[len(shown):] {
		names = append(names, cmp.Or(finding.Tool, finding.Owner(), finding.Summary))
	}
	names, unnamed := Some(slices.Compact(names), shownByName)
	if t.rest(4, Joined(": ", rest, Joined(", ", append(names, If(unnamed != "", "…"))...))); check.Remedy != "" {
		t.paragraph(4, 2, Good.Of("→ "+check.Remedy))
	}
}

func (t *terminal) finding(f checkup.Finding, isOneOfSeveral bool) {
	// A grade is of one server, whose name heads the page.
	subject, isGraded := f.Subject(), t.document.Grade != nil
	if isGraded && f.Artifact == "" {
		subject = f.Tool
	}
	t.paragraph(4, 2, Plain.Bold(If(subject != "", subject+": ")), Plain.Of(f.Summary), Warn.Of(If(f.IsNew(), " (new)")),
		Muted.Of(If(isOneOfSeveral && f.Cost > 0 && f.Layer == "", fmt.Sprintf(" (−%.2f)", f.Cost))))
	if f.Spread != nil {
		t.paragraph(6, 2, Muted.Of("in "+Places(f.Spread)))
	}
	if f.Artifact != "" && f.IsChange() && t.document.Against != "" {
		f.Evidence = "" // the drift has the diff
	}
	if f.Pointer == "/releases" || f.Pointer == "/conduct" {
		isLeftOut := func(line string) bool { return !strings.Contains(f.Summary, line) }
		isInSummary := !slices.ContainsFunc(strings.Split(f.Evidence, "\n"), isLeftOut)
		f.Pointer, f.Evidence = If(t.Verbose, f.Pointer), If(!isInSummary, f.Evidence)
	}
	for line := range strings.Lines(f.Evidence) {
		t.paragraph(6, 2, Muted.Of("│ "), Warn.Of(strings.TrimSpace(line)))
	}
	if t.Verbose && f.Detail != "" {
		t.paragraph(6, 0, Muted.Of(f.Detail))
	}
	where := Location(f.File, f.Line)
	if where != "" && (f.Artifact != "" || f.IsInSource || isGraded && t.document.Inventory.Servers[0].Code != nil) {
		t.whole(6, Muted.Of(where)) // in one piece, so that a terminal can open it
		where = ""
	}
	isUnclear := f.Evidence != "" && f.Pointer != "/description" && !strings.HasPrefix(f.Evidence, f.Pointer)
	t.rest(6, Joined(", ", If(f.Pointer != "" && (t.Verbose || isUnclear), "at "+f.Pointer),
		If(t.Verbose && where != "", "configured at "+where), If(t.Verbose, "fingerprint "+f.Fingerprint)))
}
