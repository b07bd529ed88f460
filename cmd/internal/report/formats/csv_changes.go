package formats

import (
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// MachineChange is what has become of a server, a package or an artifact on one machine, or of the machine itself.
type MachineChange struct{ Status, Server, Package, Artifact, ArtifactKind, Summary string }

// AddChanges is like [CSV.Add] for a diff. It leaves out known findings that fail no gate, and what was seen in full.
func (c *CSV) AddChanges(file string, s *Shared, changes []MachineChange, resolved []checkup.Finding) {
	news := *s
	news.Listed = lists.Filter(s.Listed, func(finding checkup.Finding) bool { return finding.IsNew() || finding.FailsGate })
	rows := lists.Filter(news.csvRows(), func(row csvRow) bool { return row.status != "measured" && row.status != "read" })
	for _, change := range changes {
		rows = append(rows, csvRow{
			kind: "change", status: change.Status, summary: change.Summary,
			csvSubject: csvSubject{
				server: change.Server, packages: change.Package, artifact: change.Artifact, artifactKind: change.ArtifactKind,
			},
		})
	}
	for _, finding := range Member(&checkup.Result{Findings: resolved}).Listed {
		row := s.findingRow(finding, csvSubject{})
		row.status = "resolved"
		rows = append(rows, row)
	}
	c.writeAll(file, s.Inventory, rows)
}

// AddSilent takes the last inventory of a machine that has stopped reporting.
func (c *CSV) AddSilent(file string, inventory *sdk.Inventory) {
	c.writeAll(file, inventory, []csvRow{{kind: "change", status: "stopped_reporting"}})
}
