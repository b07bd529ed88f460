// Package report shows what a command has found. A result has two views: its JSON, and a [formats.Document] for every other format.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Style says how the terminal report is drawn.
type Style = formats.Style

// Width is the number of columns that it fits.
const Width = formats.Width

// PackLabel returns a pack's name and version.
var PackLabel = formats.PackLabel

// These take a text or a number.
var (
	bold   = formats.Plain.Bold
	faint  = formats.Muted.Of
	red    = formats.Bad.Of
	yellow = formats.Warn.Of
	green  = formats.Good.Of
	cyan   = formats.Info.Of

	// dash stands for a figure that was not measured.
	dash = faint("–")
)

// Without --verbose, the terminal shows this many tools or the like, and names this many places.
const (
	toolsShown  = 10
	placesShown = 3
)

// names is a column that the terminal may cut to a width. Zero keeps it whole.
func names(title string, shrinksTo int) formats.Column {
	return formats.Column{Title: title, ShrinksTo: shrinksTo}
}

func numbers(title string) formats.Column { return formats.Column{Title: title, IsNumber: true} }

// untitled is the column of bars, or of what needs no title.
var untitled formats.Column

// dollars keeps two significant digits of a small sum, so that it never reads as zero.
func dollars(value *float64) string {
	switch {
	case value == nil:
		return "n/a"
	case *value >= 0.1 || *value == 0:
		return "$" + humanize.FormatFloat("#,###.##", *value)
	}
	places := 3
	for _, least := range []float64{0.01, 0.001, 0.0001} {
		if *value < least {
			places++
		}
	}
	return fmt.Sprintf("$%.*f", places, *value)
}

// plainText is the terminal report of one section that a function fills.
func plainText(style Style, fill func(*formats.Section)) string {
	var d formats.Document
	fill(d.Section(formats.TerminalOnly, "", ""))
	return d.Text(style)
}

func severityLabel(check *engine.Check) formats.Span {
	return formats.SeverityTones[check.Severity].Bold(strings.ToUpper(string(check.Severity)) + " " + check.ID)
}

// listFindings lists the findings of one check. The remark may be "".
func listFindings(s *formats.Section, label formats.Span, remark string, findings []checkup.Finding) {
	remark = formats.Joined("; ", remark, formats.If(findings[0].ReportOnly, "report only"))
	block := formats.Paragraph(2, 2, label, bold("  "+findings[0].By.Title), faint(formats.If(remark != "", " ("+remark+")")))
	block.Findings = findings
	s.Add(block)
}

func listBySeverity(s *formats.Section, findings []checkup.Finding) {
	for _, group := range formats.ByCheck(worstFirst(findings)) {
		listFindings(s, severityLabel(group[0].By), "", group)
	}
}

func worstFirst(findings []checkup.Finding) []checkup.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b checkup.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
}

func tallyOf(r *checkup.Result) string {
	tally := formats.If(len(r.Findings) > 0 || len(r.Waived) == 0, formats.Tally(r.Findings))
	return formats.Joined(" · ", tally, formats.If(len(r.Waived) > 0, human.Number(len(r.Waived))+" waived"))
}

// addFindings ends the terminal report of a scan.
func addFindings(d *formats.Document, notes ...string) {
	listBySeverity(d.Section(formats.TerminalOnly, "Findings", tallyOf(&d.Result)), d.Findings)
	idle := waiverNotes(d.Policy)
	d.Warnings = append(idle, d.Warnings...)
	addChecks(d, idle, notes...).Add(packBlocks(&d.Result)...)
}

func packBlocks(r *checkup.Result) (blocks []formats.Block) {
	for _, pack := range packsOf(r) {
		blocks = append(blocks, formats.Paragraph(2, 2, faint(fmt.Sprintf("%s · %.19s · %d of %s%s",
			formats.PackLabel(pack.Pack), pack.Digest,
			pack.Ran, human.Counted(pack.Checks, "check"), formats.If(pack.Verified, " · signature verified")))))
	}
	return blocks
}

// addChecks tells the terminal what was waived, and which checks ran. The notes are for every format.
func addChecks(d *formats.Document, idleWaivers []string, notes ...string) *formats.Section {
	s := d.Section(formats.TerminalOnly, "", "")
	s.Add(formats.Block{})
	s.Add(waivedBlocks(d.Waived)...)
	for _, note := range idleWaivers {
		s.Item(yellow(note))
	}
	s.Add(formats.Block{})
	var others []engine.Outcome
	for _, outcome := range d.Outcomes {
		if outcome.Status == engine.Failed {
			s.Item(formats.Bad.Bold("Check "+outcome.ID+" failed: "), red(outcome.Reason))
		} else {
			others = append(others, outcome)
		}
	}
	notes = lists.Filter(append(notes, uncomparedNote(&d.Result)), func(note string) bool { return note != "" })
	d.Footer = append(d.Footer, notes...)
	s.Note(strings.Join(append(formats.CheckNotes(others), notes...), " · "))
	return s
}

func waivedBlocks(waived []checkup.Finding) []formats.Block {
	var s formats.Section
	for _, group := range lists.GroupBy(waived, func(finding checkup.Finding) string { return fmt.Sprint(*finding.Waiver) }) {
		var subjects []string
		for _, finding := range group {
			subjects = append(subjects, finding.Subject())
		}
		subjects = slices.Compact(subjects)
		waiver := group[0].Waiver
		shown, rest := formats.Some(subjects, placesShown)
		s.Item(faint(fmt.Sprintf("Waived until %s: %s of %s (%s): %s", waiver.Expires, human.Counted(len(group), "finding"),
			waiver.Check, formats.Joined(" ", strings.Join(shown, ", "), rest), waiver.Reason)))
		if rest != "" {
			s.Add(formats.Block{Spans: []formats.Span{faint(strings.Join(subjects[placesShown:], ", "))}, Indent: 4, IsDetail: true})
		}
	}
	return s.Blocks
}

func idleWaiverBlocks(policy *checkup.Policy) (blocks []formats.Block) {
	for _, note := range waiverNotes(policy) {
		blocks = append(blocks, formats.Paragraph(2, 2, yellow(note)))
	}
	return blocks
}

var idleWaivers = map[settings.Status]string{
	settings.Unused:  "is unused",
	settings.Void:    "is void, because the tool has changed",
	settings.Locked:  "is ignored, because the check is locked",
	settings.Expired: "has expired",
}

// waiverNotes describes each waiver that set nothing aside.
func waiverNotes(policy *checkup.Policy) (notes []string) {
	for _, waiver := range policy.Waivers() {
		if state := idleWaivers[waiver.Status]; state != "" {
			if waiver.Artifact != "" {
				state = strings.Replace(state, "the tool", "the artifact", 1)
			}
			if waiver.Status == settings.Locked && waiver.Labels != nil {
				state += ", and a label can be set by anyone"
			}
			subject := checkup.Finding{Finding: sdk.Finding{Server: waiver.Server, Artifact: waiver.Artifact, Tool: waiver.Tool}}.Subject()
			scope := formats.Joined(", ", waiver.Package, waiver.Client, strings.Join(waiver.Labels, " "))
			notes = append(notes, fmt.Sprintf("The waiver of %s %s (%s, until %s)",
				formats.Joined(" ", waiver.Check, subject, formats.If(scope != "", "for "+scope)), state, waiver.Place(), waiver.Expires))
		}
	}
	return notes
}
