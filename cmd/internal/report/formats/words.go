package formats

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Some returns the first entries of a list, and words for the rest or "".
func Some[T any](all []T, most int) (shown []T, rest string) {
	if len(all) <= most {
		return all, ""
	}
	return all[:most], more(len(all) - most)
}

func more(count int) string { return "and " + human.Number(count) + " more" }

// ByCheck groups findings.
func ByCheck(findings []checkup.Finding) [][]checkup.Finding {
	return lists.GroupBy(findings, func(finding checkup.Finding) string { return finding.Check })
}

// Joined leaves out the parts that are "".
func Joined(separator string, parts ...string) string {
	return strings.Join(lists.Filter(parts, func(part string) bool { return part != "" }), separator)
}

// If returns the text, or else "".
func If(holds bool, text string) string { return map[bool]string{true: text}[holds] }

// CountedIfAny is "" for none.
func CountedIfAny(count int, noun, after string) string {
	return If(count > 0, human.Counted(count, noun)+after)
}

// Capitalized is for a text that starts in ASCII.
func Capitalized(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}

// Spaced makes words of a key.
func Spaced(key string) string { return strings.ReplaceAll(key, "_", " ") }

// Location is a file, and its line if that is known.
func Location(file string, line int) string {
	return file + If(file != "" && line > 0, fmt.Sprint(":", line))
}

// Tally counts findings by severity, the highest first. It is "none" if there are none.
func Tally(findings []checkup.Finding) string {
	counts := map[sdk.Severity]int{}
	for _, finding := range findings {
		counts[finding.Severity]++
	}
	var parts []string
	for _, severity := range []sdk.Severity{sdk.High, sdk.Medium, sdk.Low} {
		parts = append(parts, If(counts[severity] > 0, human.Number(counts[severity])+" "+string(severity)))
	}
	return cmp.Or(Joined(" · ", parts...), "none")
}

// stateOf says whether a check ran, and why not.
func stateOf(outcome engine.Outcome) string {
	return Joined(": ", Spaced(string(outcome.Status)), outcome.Reason)
}

// CheckNotes counts the checks that ran, and names the others.
func CheckNotes(outcomes []engine.Outcome) []string {
	others := lists.Filter(outcomes, func(outcome engine.Outcome) bool { return outcome.Status != engine.Ran })
	notes := []string{human.Counted(len(outcomes)-len(others), "check") + " ran"}
	for _, group := range lists.GroupBy(others, stateOf) {
		var ids []string
		for _, outcome := range group {
			ids = append(ids, outcome.ID)
		}
		notes = append(notes, strings.Join(ids, ", ")+" "+stateOf(group[0]))
	}
	return notes
}

// PackLabel returns a pack's name and version.
func PackLabel(pack engine.Pack) string { return Joined(" ", pack.Name, pack.Version) }

// Places names the first inventories of a fleet that have something.
func Places(spread *checkup.Spread) string {
	shown, _ := Some(spread.Where, 3)
	rest := If(spread.Count > len(shown), more(spread.Count-len(shown)))
	return Joined(" ", strings.Join(shown, ", "), rest, noveltyWords[spread.Novelty])
}

var noveltyWords = map[checkup.Novelty]string{
	checkup.NewToFleet: "(new to the fleet)", checkup.HasSpread: "(others had it)", checkup.WasKnown: "(not new)",
}

// BandName calls green a note, as a finding in that band changes nothing.
func BandName(band grade.Band) string { return cmp.Or(If(band == grade.Green, "NOTE"), band.String()) }

// DriftTones go by a drift's direction. Less surface is good, so they are the reverse of a code diff's.
var DriftTones = map[int]Tone{1: Bad, 0: Warn, -1: Good}

// percent formats a share, and never shows a value above zero as 0%.
func percent(value float64) string {
	return cmp.Or(If(value > 0 && value < 0.1, "<0.1%"), fmt.Sprintf("%.1f%%", value))
}
