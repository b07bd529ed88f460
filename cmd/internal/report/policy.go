package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// Policy is what an inventory was judged by.
type Policy struct {
	Packs    []engine.Pack
	Settings *settings.Settings
	Waivers  []*settings.Waiver
	// ReportOnly holds the ids of the checks whose findings fail no gate.
	ReportOnly map[string]bool
}

// PackLabel returns a pack's name and version.
func PackLabel(pack engine.Pack) string { return strings.TrimSpace(pack.Name + " " + pack.Version) }

func (r *Report) ranIn(pack engine.Pack) int {
	ran := 0
	for _, outcome := range r.Outcomes {
		if outcome.Status == engine.Ran && outcome.Pack == pack.Name {
			ran++
		}
	}
	return ran
}

var waiverNotes = map[settings.Status]string{
	settings.Unused:  "is unused",
	settings.Void:    "is void, because the tool has changed",
	settings.Locked:  "is ignored, because the check is locked",
	settings.Expired: "has expired",
}

// WaiverNotes describes each waiver that set nothing aside.
func (p Policy) WaiverNotes() []string {
	var notes []string
	for _, waiver := range p.Waivers {
		if note := waiverNotes[waiver.Status]; note != "" {
			subject := strings.TrimSpace(waiver.Check + " " + subjectOf(waiver.Server, waiver.Tool))
			notes = append(notes, fmt.Sprintf("The waiver of %s %s (%s, until %s)", subject, note, waiver.Place(), waiver.Expires))
		}
	}
	return notes
}

func (r *Report) waivers(p *page) {
	notes := r.WaiverNotes()
	if len(r.Waived)+len(notes) == 0 {
		return
	}
	p.blank()
	for _, waiver := range r.Waivers {
		var subjects []string
		for _, waived := range r.Waived {
			if waived.Waiver == waiver {
				subjects = append(subjects, subjectOf(waived.Server, waived.Tool))
			}
		}
		if len(subjects) > 0 {
			shown := slices.Compact(slices.Clone(subjects))
			if len(shown) > placesShown && !p.Verbose {
				shown = append(shown[:placesShown], "…")
			}
			p.paragraph(2, 2, span{fmt.Sprintf("Waived until %s: %s of %s (%s): %s",
				waiver.Expires, human.Counted(len(subjects), "finding"), waiver.Check, strings.Join(shown, ", "), waiver.Reason), faint})
		}
	}
	for _, note := range notes {
		p.paragraph(2, 2, span{note, yellow})
	}
}

func (r *Report) packLines(p *page) {
	const shortDigest = len("sha256:") + 12
	for _, pack := range r.Packs {
		parts := []string{PackLabel(pack), pack.Digest[:shortDigest], fmt.Sprintf("%d of %s", r.ranIn(pack), human.Counted(pack.Checks, "check"))}
		if pack.Verified {
			parts = append(parts, "signature verified")
		}
		p.paragraph(2, 2, span{strings.Join(parts, " · "), faint})
	}
}
