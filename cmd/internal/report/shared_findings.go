package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// addVerdict takes the rows of a JSON document, since a stored analysis has nothing else.
func addVerdict(shared *formats.Report, inventory *sdk.Inventory, checks []checkJSON, findings []findingJSON, packs []packJSON) {
	shared.Checks = []formats.Check{}
	tellsOfChanges := map[string]bool{}
	for _, check := range checks {
		tellsOfChanges[check.ID] = slices.Contains(check.declared.Needs, sdk.FactBaseline)
		full := sdk.Check{
			ID: check.ID, Title: check.Title, Severity: check.Severity, Description: check.declared.Description,
			Remedy: check.declared.Remedy, OWASP: check.declared.OWASP, Layer: check.declared.Layer,
		}
		if i := slices.IndexFunc(findings, func(finding findingJSON) bool { return finding.Check == check.ID }); i >= 0 {
			full.Description, full.Remedy = cmp.Or(full.Description, findings[i].Detail), findings[i].Remedy
		}
		shared.Checks = append(shared.Checks, formats.Check{Check: full, Status: check.Status, Reason: check.Reason})
	}
	sources := newSources(inventory)
	for _, finding := range findings {
		next := sharedFinding(finding)
		next.IsChange = tellsOfChanges[finding.Check]
		next.Context, next.Line = sources.text(next.Finding), sources.line(next.Finding)
		shared.Findings = append(shared.Findings, next)
	}
	for _, pack := range packs {
		shared.Footer = append(shared.Footer, fmt.Sprintf("%s %.19s", PackLabel(pack.Pack), pack.Digest))
	}
}

func sharedFinding(f findingJSON) formats.Finding {
	finding := formats.Finding{ReportOnly: f.ReportOnly, New: f.New, Remark: strings.Replace(f.Band, "GREEN", "note", 1), Finding: sdk.Finding{
		Check: f.Check, Severity: f.Severity, Server: *cmp.Or(f.Server, new("")), Tool: *cmp.Or(f.Tool, new("")), Summary: f.Summary,
		Pointer: f.Pointer, Evidence: f.Evidence, File: f.File, Line: f.Line, Fingerprint: f.Fingerprint,
	}}
	if f.Evidence == f.File {
		finding.Evidence = ""
	}
	switch {
	case f.Waiver != nil:
		finding.Waiver = &formats.Waiver{Reason: f.Waiver.Reason, Expires: f.Waiver.Expires}
	case f.Cost > 0:
		finding.Remark = fmt.Sprintf("−%.2f points", f.Cost)
	case f.occurrences != nil:
		finding.Remark, finding.File = "in "+f.String(), f.firstFile
	}
	return finding
}

func findingsFigure(shared *formats.Report) formats.Figure {
	open := slices.DeleteFunc(slices.Clone(shared.Findings), func(finding formats.Finding) bool { return finding.Waiver != nil })
	if len(open) == 0 {
		return formats.Figure{Label: "Findings", Value: "none", Tone: formats.Good}
	}
	worst := slices.MaxFunc(open, func(a, b formats.Finding) int { return a.Severity.Rank() - b.Severity.Rank() })
	return formats.Figure{Label: "Findings", Value: human.Number(len(open)), Note: shared.Tally(), Tone: toneOf(severityStyles[worst.Severity])}
}

// sources finds what findings point to. Its keys are a server and a tool, which is "" for the server itself.
type sources struct {
	subjects  map[[2]string]any
	documents map[[2]string]gjson.Result
	// dumps has the line of each tool of a dump, once that was read.
	dumps map[string]map[string]int
}

func newSources(inventory *sdk.Inventory) *sources {
	s := &sources{map[[2]string]any{}, map[[2]string]gjson.Result{}, map[string]map[string]int{}}
	for _, server := range inventory.Servers {
		for i := range server.Tools {
			s.subjects[[2]string{server.Name, server.Tools[i].Name}] = &server.Tools[i]
		}
		if server.Transport == sdk.TransportDump && server.Code == nil {
			s.dumps[server.Config.File] = nil
		}
		server.Tools, server.Passages = nil, nil
		s.subjects[[2]string{server.Name}] = server
	}
	return s
}

// text returns the text at a finding's pointer, or "".
func (s *sources) text(finding sdk.Finding) string {
	if finding.Evidence == "" || finding.Pointer == "" {
		return ""
	}
	key := [2]string{finding.Server, finding.Tool}
	if !s.documents[key].Exists() {
		document, _ := json.Marshal(s.subjects[key]) // an inventory is made of JSON
		s.documents[key] = gjson.ParseBytes(document)
	}
	value := s.documents[key]
	for token := range jsontext.Pointer(finding.Pointer).Tokens() {
		value = value.Get(gjson.Escape(token))
	}
	return value.Str
}

// line prefers that of the tool in a dump. The inventory does not hold it, as it must not change with a file's layout.
func (s *sources) line(finding sdk.Finding) int {
	lines, isDump := s.dumps[finding.File]
	if isDump && lines == nil {
		lines = toolLines(finding.File)
		s.dumps[finding.File] = lines
	}
	return cmp.Or(lines[finding.Tool], finding.Line)
}

// toolLines is empty if the dump cannot be read again.
func toolLines(path string) map[string]int {
	data, _ := textfile.ReadJSON(path)
	text, lines := string(data), map[string]int{}
	for _, list := range []string{"#.name", "tools.#.name", "result.tools.#.name"} {
		names := gjson.Get(text, list)
		line, counted := 1, 0
		for i, name := range names.Array() {
			if i < len(names.Indexes) && names.Indexes[i] >= counted {
				line, counted = line+strings.Count(text[counted:names.Indexes[i]], "\n"), names.Indexes[i]
				lines[name.Str] = cmp.Or(lines[name.Str], line)
			}
		}
	}
	return lines
}
