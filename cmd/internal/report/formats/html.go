package formats

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/page.css
	style string
	//go:embed page/page.js
	script string
	//go:embed page/fleet.js
	fleetScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"text": visible, "breakable": breakable, "sides": sides, "sortKey": sortKey, "change": sentenceOn, "version": version.String,
		"number": human.Number, "counted": human.Counted, "percent": percent,
		"tally": Tally, "state": stateOf, "remark": remarkOf, "span": Plain.Of,
		"line":  func(text string) string { return inert.Line(human.Clip(text, longestShown)) },
		"drift": func(direction int) Tone { return DriftTones[direction] },
		"share": func(part, whole int) float64 { return 100 * float64(part) / float64(max(1, whole)) },
		"size":  func(value float64) string { return fmt.Sprintf("%.3f", min(100, value)) },
		"times": func(a, b float64) float64 { return a * b },
	}).ParseFS(templates, "page/*.html"))
})

// page is a document, and what only its page needs.
type page struct {
	*Shared
	Style  template.CSS
	Script template.JS
	// Policy lets the one script run, and nothing be fetched.
	Policy  string
	Picture []tile
	// Total is in tokens. Busiest is the height of the traffic's highest bar.
	Total, Busiest int
	FindingsOf     map[string]int
	artifacts      map[string]*sdk.Artifact
	// The keys of these are a server and a tool, which is "" for the server itself.
	onTool   map[[2]string][]checkup.Finding
	subjects map[[2]string]any
}

// Place returns a finding's file and line.
func (p *page) Place(finding checkup.Finding) string { return p.paths.place(finding) }

// FindingsOn returns one finding of each check, the worst first.
func (p *page) FindingsOn(tool Tool) (findings []checkup.Finding) {
	for _, group := range ByCheck(p.onTool[[2]string{tool.Server, tool.Name}]) {
		findings = append(findings, group[0])
	}
	slices.SortStableFunc(findings, func(a, b checkup.Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return findings
}

func (s *Shared) html() ([]byte, error) {
	// A browser reads a script with its line ends made plain, and git may have changed them.
	code := strings.ReplaceAll(script+If(s.Roster != nil, fleetScript), "\r\n", "\n")
	hash := sha256.Sum256([]byte(code))
	p := &page{
		Shared: s, Style: template.CSS(style), Script: template.JS(code), artifacts: map[string]*sdk.Artifact{},
		FindingsOf: map[string]int{}, onTool: map[[2]string][]checkup.Finding{}, subjects: map[[2]string]any{},
		Policy: "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
	for _, finding := range s.Findings {
		key := [2]string{finding.Server, finding.Tool}
		p.FindingsOf[finding.Check], p.onTool[key] = p.FindingsOf[finding.Check]+1, append(p.onTool[key], finding)
	}
	for _, server := range s.Inventory.Servers {
		for i, tool := range server.Tools {
			p.subjects[[2]string{server.Name, tool.Name}] = &server.Tools[i]
		}
		server.Tools, server.Passages = nil, nil
		p.subjects[[2]string{server.Name}] = server
	}
	for i := range s.Artifacts {
		p.artifacts[s.Artifacts[i].Name] = &s.Artifacts[i]
	}
	for _, tool := range s.Weights.Tools {
		p.Total += tool.Tokens
	}
	for _, period := range s.Traffic {
		p.Busiest = max(p.Busiest, period.Calls+period.Refusals)
	}
	p.Picture = p.picture()
	var out bytes.Buffer
	err := pageTemplate().Execute(&out, p)
	return []byte(inert.ForLog(out.String())), err
}

// sides shows a changed field as it was and as it is.
func sides(field sdk.FieldChange) [2]template.HTML {
	const around = 300
	pieces := difference(field.Before, field.After, around)
	return [2]template.HTML{visiblePieces(pieces, "ins"), visiblePieces(pieces, "del")}
}

// sortKey reads the number at the start of a cell. One that has none sorts below all.
func sortKey(text string) string {
	first, _, _ := strings.Cut(text, " ")
	value, err := strconv.ParseFloat(strings.Trim(strings.ReplaceAll(first, ",", ""), "$%~<+"), 64)
	if err != nil {
		value = -1
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
