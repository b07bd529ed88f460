package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ProposalText shows the edits, and then what they are for, so that this stands next to the question.
func ProposalText(proposal advice.Proposal, style Style) string {
	var text strings.Builder
	for line := range strings.Lines(proposal.Diff) {
		tone := map[byte]formats.Tone{'+': formats.Good, '-': formats.Bad, '@': formats.Muted}[line[0]]
		text.WriteString(style.Paint(tone.Of(strings.TrimSuffix(line, "\n"))) + "\n")
	}
	var d formats.Document
	s := d.Section(formats.TerminalOnly, "These edits carry out "+human.Counted(len(proposal.Actions), "action"), "")
	for _, action := range proposal.Actions {
		s.Item(action.Summary, faint(" ("+action.ID+")"))
	}
	return text.String() + "\n" + d.Text(style)
}

// Applied is the report of fix --apply.
type Applied struct {
	SchemaVersion int             `json:"schema_version"`
	Actions       []advice.Action `json:"applied"`
	Files         []string        `json:"files"`
	Clients       []appliedClient `json:"clients"`
	// Cleared and New are the findings that only the first scan has, and only the second.
	Cleared []checkup.Finding `json:"cleared"`
	New     []checkup.Finding `json:"new"`
	Left    []advice.Action   `json:"actions"`

	before, after *checkup.Result
}

// appliedClient has a client's every-turn tokens as both scans measured them.
type appliedClient struct {
	Client    string `json:"client"`
	Before    int    `json:"before"`
	After     int    `json:"after"`
	Predicted int    `json:"predicted_saving"`
	// Unmeasured names the servers that only the first scan has measured, whose tokens are then missing and not saved.
	Unmeasured []string `json:"unmeasured,omitempty"`
}

// AppliedOf compares the two scans.
func AppliedOf(done *advice.Applied) Applied {
	a := Applied{SchemaVersion: SchemaVersion, Actions: listOf(done.Actions), Files: listOf(done.Files), Left: done.Left}
	a.before, a.after, a.Clients = done.Before, cmp.Or(done.After, done.Before), []appliedClient{}
	a.Cleared, a.New = findingsOnlyIn(a.before, a.after), findingsOnlyIn(a.after, a.before)
	for _, was := range a.before.Clients {
		client := appliedClient{Client: was.ID, Before: was.TotalEveryTurn}
		if i := slices.IndexFunc(a.after.Clients, func(now loading.Client) bool { return now.ID == was.ID }); i >= 0 {
			client.After = a.after.Clients[i].TotalEveryTurn
			wasUsed := func(name string) bool { return slices.Contains(was.Servers, name) }
			client.Unmeasured = lists.Filter(a.after.Clients[i].Unmeasured, wasUsed)
		}
		for _, action := range done.Actions {
			if action.Client == was.ID {
				client.Predicted += action.SavesEveryTurn
			}
		}
		a.Clients = append(a.Clients, client)
	}
	slices.SortStableFunc(a.Clients, func(x, y appliedClient) int { return (y.Before - y.After) - (x.Before - x.After) })
	return a
}

func findingsOnlyIn(one, other *checkup.Result) []checkup.Finding {
	known := map[string]bool{}
	for _, finding := range other.Findings {
		known[finding.Fingerprint] = true
	}
	return lists.Filter(one.Findings, func(finding checkup.Finding) bool { return !known[finding.Fingerprint] })
}

// Text returns the terminal report.
func (a Applied) Text(style Style) string {
	var d formats.Document
	if len(a.Actions) == 0 {
		s := d.Section(formats.TerminalOnly, "Nothing to apply", "no file was changed")
		if a.before.Used == nil && a.before.ReadsHistory() {
			s.Item(faint("No history of these clients was found, so it is unknown which tools you use."))
		}
	} else {
		a.addMeasured(d.Section(formats.TerminalOnly, "Applied", "measured by a second scan"))
	}
	if gaps := gapsOf(a.after); gaps != nil {
		blocks, rest := formats.Some(gapBlocks(gaps), placesShown)
		d.Section(formats.TerminalOnly, "Not checked", rest).Add(blocks...)
	}
	if left, rest := formats.Some(a.Left, placesShown); len(left) > 0 {
		s := d.Section(formats.TerminalOnly, "Left for you", formats.Joined(" ", rest, formats.If(rest != "", "in mcp-checkup --verbose")))
		for _, action := range left {
			if s.Item(action.Summary); action.How != "" {
				s.Add(formats.Paragraph(4, 2, faint("→ "+action.How)))
			}
		}
	}
	if len(a.Actions) > 0 {
		addPaths(&d, "Changed", afterEditing, a.Files)
	}
	return d.Text(style)
}

func (a Applied) addMeasured(s *formats.Section) {
	table := s.Table(names("EVERY TURN IN", 0), numbers("BEFORE"), numbers("AFTER"), numbers("SAVED"), numbers(""))
	for _, client := range a.Clients {
		switch saved := client.Before - client.After; {
		case len(client.Unmeasured) > 0:
			unmeasured := yellow("not measured this time: " + strings.Join(client.Unmeasured, ", "))
			table.Row(bold(client.Client), client.Before, dash, dash).Note(unmeasured)
		case saved > 0:
			table.Row(bold(client.Client), client.Before, bold(client.After), green(saved), green(fmt.Sprint(100*saved/client.Before, "%")))
		default:
			table.Row(bold(client.Client), client.Before, client.After, faint(saved))
		}
	}
	s.Item("Findings before: ", formats.Tally(a.before.Findings), ". After: ", bold(formats.Tally(a.after.Findings)), ".")
	for _, finding := range lists.Filter(a.New, func(finding checkup.Finding) bool { return finding.Severity == sdk.High }) {
		s.Item(red("New: "), severityLabel(finding.By), " "+finding.Subject()+": "+finding.Summary)
	}
}

// UndoneText names the files that are restored.
func UndoneText(paths []string, style Style) string {
	var d formats.Document
	addPaths(&d, "Undone", "these files are as they were before", paths)
	return d.Text(style)
}

// EditedText names the files that were changed.
func EditedText(heading string, paths []string, style Style) string {
	var d formats.Document
	addPaths(&d, heading, afterEditing, paths)
	return d.Text(style)
}

const afterEditing = "restart your clients, or go back with mcp-checkup fix --undo"

// addPaths wraps no path, so that each can be copied.
func addPaths(d *formats.Document, heading, remark string, paths []string) {
	s := d.Section(formats.TerminalOnly, heading, remark)
	for _, path := range paths {
		block := formats.Paragraph(2, 0, path)
		block.IsWhole = true
		s.Add(block)
	}
}
