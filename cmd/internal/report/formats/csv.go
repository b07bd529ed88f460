package formats

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// longestCell keeps a cell, with its invisible characters spelled out, below the 32,767 characters that Excel's can hold.
const longestCell = 4000

var csvHeader = []string{
	"kind", "status", "inventory", "labels", "severity", "check", "title", "server", "artifact", "tool", "summary", "detail", "evidence",
	"remedy", "new", "waived_until", "waiver_reason", "clients", "packages", "hosts", "artifact_kind", "tokens", "findings",
	"file", "line", "fingerprint",
}

// csvRow has a field for each column but those that name the inventory.
type csvRow struct {
	kind, status, severity, check, title, tool, summary, detail, evidence, remedy string
	isNew, waivedUntil, waiverReason, tokens, findings, file, fingerprint         string
	line                                                                          int
	csvSubject
}

// csvSubject is what the rows of a server or an artifact have in common with those of its findings.
type csvSubject struct{ server, artifact, clients, packages, hosts, artifactKind string }

// CSV writes the rows of one inventory after another, and keeps none.
type CSV struct {
	table             *csv.Writer
	inventory, labels string
}

// NewCSV writes nothing before the first inventory.
func NewCSV(out io.Writer) *CSV {
	c := &CSV{table: csv.NewWriter(out)}
	_ = c.table.Write(csvHeader)
	return c
}

func (s *Shared) csv() ([]byte, error) {
	var out bytes.Buffer
	table := NewCSV(&out)
	table.Add("", s)
	return out.Bytes(), table.Err()
}

func (c *CSV) write(r csvRow) {
	cells := []string{
		r.kind, r.status, c.inventory, c.labels, r.severity, r.check, r.title,
		r.server, r.artifact, r.tool, r.summary, r.detail, r.evidence,
		r.remedy, r.isNew, r.waivedUntil, r.waiverReason, r.clients, r.packages, r.hosts, r.artifactKind, r.tokens, r.findings,
		r.file, If(r.file != "" && r.line > 0, strconv.Itoa(r.line)), r.fingerprint,
	}
	for i, cell := range cells {
		cells[i] = inert.Cell(human.Clip(cell, longestCell))
	}
	_ = c.table.Write(cells) // Err tells of any error
}

// Err returns the first write that failed.
func (c *CSV) Err() error { return c.table.Error() }

// AddUnreadable writes the row of a file that is no inventory.
func (c *CSV) AddUnreadable(file string, cause error) {
	c.writeAll(file, &sdk.Inventory{}, []csvRow{{kind: "inventory", status: "not_read", summary: cause.Error()}})
}

// Add writes the rows of one inventory. The file is "" outside a fleet.
func (c *CSV) Add(file string, s *Shared) { c.writeAll(file, s.Inventory, s.csvRows()) }

func (c *CSV) writeAll(file string, inventory *sdk.Inventory, rows []csvRow) {
	c.inventory, c.labels = file, strings.Join(Labels(inventory), " ")
	for _, row := range rows {
		c.write(row)
	}
	c.table.Flush()
}

func (s *Shared) csvRows() []csvRow {
	rows := []csvRow{{
		kind: "inventory", status: cmp.Or(s.Verdict.String(), "no_gate"), summary: strings.Join(s.Verdict.Reasons(), " · "),
		detail: strings.Join(s.Warnings, " · "), findings: strconv.Itoa(len(s.Findings)),
	}}
	owners, subjects, counts := s.subjectRows(), map[Subject]csvSubject{}, map[Subject]int{}
	for _, finding := range s.Findings {
		counts[SubjectOf(finding)]++
	}
	for i, row := range owners {
		subject := Subject{row.server, row.artifact}
		subjects[subject], owners[i].findings = row.csvSubject, strconv.Itoa(counts[subject])
	}
	for _, finding := range s.Listed {
		rows = append(rows, s.findingRow(finding, subjects[SubjectOf(finding)]))
	}
	return slices.Concat(rows, owners, s.gapRows())
}

func (s *Shared) findingRow(f checkup.Finding, subject csvSubject) csvRow {
	subject.server, subject.artifact = f.Server, f.Artifact
	row := csvRow{
		kind: "finding", status: cmp.Or(If(f.ReportOnly, "report_only"), "open"),
		severity: string(f.Severity), check: f.Check, title: f.By.Title,
		tool: f.Tool, summary: f.Summary, detail: f.Detail, evidence: f.Evidence, remedy: f.By.Remedy,
		file: s.fileName(f.File), line: f.Line, fingerprint: f.Fingerprint, csvSubject: subject,
	}
	if f.New != nil {
		row.isNew = strconv.FormatBool(*f.New)
	}
	if f.Waiver != nil {
		row.status, row.waivedUntil, row.waiverReason = "waived", f.Waiver.Expires, f.Waiver.Reason
	}
	return row
}

// subjectRows returns a row for each server and artifact.
func (s *Shared) subjectRows() (rows []csvRow) {
	for _, server := range s.Served() {
		var packages []string
		for _, p := range PackagesOf(server.Config) {
			packages = append(packages, cmp.Or(p.PURL, Joined("@", p.Name, p.Version)))
		}
		row := csvRow{
			kind: "server", status: cmp.Or(If(server.Status == sdk.StatusOK, "measured"), "not_measured"), summary: absenceOf(server),
			detail: strings.Join(server.Warnings, " · "), file: s.fileName(server.Config.File), line: server.Config.Line,
		}
		row.server, row.clients = server.Name, strings.Join(server.Clients, " ")
		row.packages, row.hosts = strings.Join(packages, " "), strings.Join(hostsOf(server.Config), " ")
		if server.Tokens != nil {
			row.tokens = strconv.Itoa(server.Tokens.Anthropic)
		}
		rows = append(rows, row)
	}
	for _, a := range s.Inventory.Artifacts {
		unchecked := Unchecked(a)
		rows = append(rows, csvRow{
			kind: "artifact", status: cmp.Or(If(unchecked == nil, "read"), "not_read_in_full"), summary: strings.Join(unchecked, " · "),
			detail: strings.Join(PassedOver(a), " · "), tokens: strconv.Itoa(a.Tokens.EveryTurn), file: s.fileName(a.File), line: a.Line,
			csvSubject: csvSubject{artifact: a.Name, clients: strings.Join(a.Clients, " "), artifactKind: a.Kind},
		})
	}
	return rows
}

// gapRows lists what was not looked at.
func (s *Shared) gapRows() (rows []csvRow) {
	for _, config := range s.Inventory.ConfigErrors {
		row := csvRow{kind: "config", status: "not_read", summary: config.Error, file: s.fileName(config.File), line: config.Line}
		rows = append(rows, row)
	}
	for _, entry := range s.Inventory.Skipped {
		rows = append(rows, csvRow{
			kind: "entry", status: "skipped", summary: entry.Reason, file: s.fileName(entry.File), line: entry.Line,
			csvSubject: csvSubject{server: entry.Name, clients: entry.Client},
		})
	}
	notRun := lists.Filter(s.Outcomes, func(check engine.Outcome) bool { return check.Status != engine.Ran })
	for _, group := range lists.GroupBy(notRun, stateOf) {
		var ids []string
		for _, check := range group {
			ids = append(ids, check.ID)
		}
		rows = append(rows, csvRow{kind: "check", status: string(group[0].Status), check: strings.Join(ids, " "), summary: group[0].Reason})
	}
	return rows
}

// fileName leaves the path of another machine as it is.
func (s *Shared) fileName(file string) string {
	if s.paths == nil {
		return file
	}
	return s.paths.location(file, 0)
}
