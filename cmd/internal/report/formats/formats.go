package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Format is one way to write a document, other than for the terminal.
type Format struct {
	Name string
	// Endings are those of the files that are taken to be in this format.
	Endings []string
	Write   func(*Shared) ([]byte, error)
}

// Formats lists all formats. Each command that has a report offers them.
var Formats = []Format{
	{"markdown", []string{".md", ".markdown"}, func(s *Shared) ([]byte, error) { return s.Markdown(CommentLimit), nil }},
	{"html", []string{".html", ".htm"}, (*Shared).html},
	{"sarif", []string{".sarif", ".sarif.json"}, (*Shared).sarif},
	{"junit", []string{".xml"}, (*Shared).junit},
	{"csv", []string{".csv"}, (*Shared).csv},
	{"cyclonedx", []string{".cdx.json"}, (*Shared).cyclonedx},
	{"badge", nil, (*Shared).badge},
}

// Shared is a document that is prepared for a format other than the terminal. Its findings have their places, and its tools are sorted.
type Shared struct {
	Document
	// Verbose asks for whole lists, where a format shortens them.
	Verbose bool
	// Listed holds the findings, and then those that are waived.
	Listed []checkup.Finding
	paths  *paths
}

// Shared does the preparation that all those formats need, once.
func (d *Document) Shared(verbose bool) *Shared {
	s := &Shared{Document: *d, Verbose: verbose, Listed: slices.Concat(d.Findings, d.Waived), paths: newPaths()}
	s.Inventory = cmp.Or(d.Inventory, &sdk.Inventory{})
	s.Findings, s.Waived = s.Listed[:len(d.Findings)], s.Listed[len(d.Findings):]
	s.withholdPrivateText()
	placeFindings(s.Listed, s.Inventory.Servers)
	s.Weights.Tools = d.Weights.HeaviestFirst()
	if d.Outcomes == nil {
		return s
	}
	figure := Figure{Label: "Findings", Value: Good.Of("none")}
	if len(d.Findings) > 0 {
		worst := slices.MaxFunc(d.Findings, func(a, b checkup.Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
		figure.Value, figure.Note = SeverityTones[worst.Severity].Of(len(d.Findings)), Tally(d.Findings)
	} else if s.IsPartial() {
		figure.Value.Tone, figure.Note = Muted, "in what could be checked"
	}
	if s.Figures = append(s.Figures, figure); s.IsUnknown() {
		s.Figures = slices.Insert(s.Figures, 0, Figure{"Verdict", Bad.Of("unknown"), "which is no pass"})
	}
	for _, pack := range d.Packs {
		s.Footer = append(s.Footer, fmt.Sprintf("%s %.19s", PackLabel(pack), pack.Digest))
	}
	return s
}

// IsUnknown is true if the run has failed no gate, and cannot pass either.
func (s *Shared) IsUnknown() bool { return s.Verdict.String() == "unknown" }

// IsPartial is true if the findings are only those in what could be checked.
func (s *Shared) IsPartial() bool { return s.IsUnknown() || s.Opening != nil && s.Opening.HasGaps }

// failures returns the messages of the checkup's own faults, and those of the gates.
func (s *Shared) failures() (faults, gates []string) {
	for _, failure := range s.Verdict.Failures {
		if failure.Code == checkup.Unchecked {
			faults = append(faults, failure.Message)
		} else {
			gates = append(gates, failure.Message)
		}
	}
	return faults, gates
}

func (s *Shared) sectionsAt(places ...Place) []*Section {
	return lists.Filter(s.Sections, func(section *Section) bool { return slices.Contains(places, section.Place) })
}

// Top returns the sections that come first.
func (s *Shared) Top() []*Section { return s.sectionsAt(Top) }

// Lead returns the other sections that come before the findings.
func (s *Shared) Lead() []*Section { return s.sectionsAt(Lead, Head, NotTerminal) }

// Rest returns the sections after the findings.
func (s *Shared) Rest() []*Section { return s.sectionsAt(Rest) }

// ChangeSummary is "" if all is as in the baseline.
func (s *Shared) ChangeSummary() string {
	growth := 0
	for _, drift := range s.Drift {
		growth += drift.Growth
	}
	return Joined(" · ", If(growth != 0, If(growth > 0, "+")+human.Number(growth)+" tokens"), CountedIfAny(len(s.Drift), "change", ""),
		CountedIfAny(len(lists.Filter(s.Findings, checkup.Finding.IsNew)), "new finding", ""))
}

// remarkOf says what a finding means for a grade, or where in a fleet it occurs.
func remarkOf(finding checkup.Finding) string {
	switch {
	case finding.Layer != "":
		return strings.Replace(BandName(grade.BandOf(finding.Finding)), "NOTE", "note", 1)
	case finding.Cost > 0:
		return fmt.Sprintf("−%.2f points", finding.Cost)
	case finding.Spread != nil:
		return "in " + Places(finding.Spread)
	}
	return ""
}

// absenceOf says why a server was not measured, or is "".
func absenceOf(server sdk.Server) string {
	return If(server.Status != sdk.StatusOK, cmp.Or(server.Error, Spaced(server.Status)))
}

// badge is for shields.io's endpoint, whose colours have the names of the bands.
func (s *Shared) badge() ([]byte, error) {
	color := strings.ToLower(s.Badge.Band.String())
	if s.Badge.Message == "" || s.Badge.Band <= grade.Yellow && s.IsUnknown() {
		color = "lightgrey"
	}
	return inert.JSON(struct {
		SchemaVersion int    `json:"schemaVersion"`
		Label         string `json:"label"`
		Message       string `json:"message"`
		Color         string `json:"color"`
	}{1, s.Badge.Label, cmp.Or(s.Badge.Message, "not measured"), color})
}
