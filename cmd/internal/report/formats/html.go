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
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/page.css
	style string
	//go:embed page/page.js
	script string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"text": visible, "breakable": breakable, "quotes": quotes, "sides": sides, "number": human.Number, "counted": human.Counted, "percent": percent, "sortKey": sortKey,
		"capitalized": capitalized, "line": func(text string) string { return inert.Line(human.Clip(text, longestShown)) },
		"share": func(part, whole int) float64 { return 100 * float64(part) / float64(max(1, whole)) },
		"size":  func(value float64) string { return fmt.Sprintf("%.3f", min(100, value)) },
		"times": func(a, b float64) float64 { return a * b },
	}).ParseFS(templates, "page/*.html"))
})

// page is a report, and what only its page needs.
type page struct {
	*Report
	Style  template.CSS
	Script template.JS
	// Policy lets the one script run, and nothing be fetched.
	Policy string

	ChangeSummary string
	Picture       []tile
	Tools         []pageTool
	// Total and Heaviest are tokens. Busiest is the height of the traffic's highest bar.
	Total, Heaviest, Busiest int
	CheckOf                  map[string]Check
	FindingsOf               map[string]int
	paths                    *paths
}

// Place returns a finding's file and line.
func (p page) Place(finding Finding) string { return p.paths.place(finding) }

type pageTool struct {
	placedTool
	// Findings has one of each check.
	Findings []Finding
}

func (r *Report) html() ([]byte, error) {
	// A browser reads a script with its line ends made plain, and git may have changed them.
	code := strings.ReplaceAll(script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(code))
	p := page{
		Report: r, paths: newPaths(), Style: template.CSS(style), Script: template.JS(code), Picture: r.picture(), CheckOf: r.checksByID(), FindingsOf: map[string]int{},
		Policy: "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
	if r.Changes != nil {
		p.ChangeSummary = r.changeSummary()
	}
	ofTool := map[[2]string][]Finding{}
	for _, finding := range r.findingsThat(isOpen) {
		key := [2]string{finding.Server, finding.Tool}
		if p.FindingsOf[finding.Check]++; !slices.ContainsFunc(ofTool[key], func(other Finding) bool { return other.Check == finding.Check }) {
			ofTool[key] = append(ofTool[key], finding)
		}
	}
	for _, tool := range r.heaviestFirst() {
		p.Tools = append(p.Tools, pageTool{tool, ofTool[[2]string{tool.Server, tool.Name}]})
		p.Total, p.Heaviest = p.Total+tool.Tokens, max(p.Heaviest, tool.Tokens)
	}
	for _, period := range r.Traffic {
		p.Busiest = max(p.Busiest, period.Calls+period.Refusals)
	}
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
	value, err := strconv.ParseFloat(strings.Trim(strings.ReplaceAll(first, ",", ""), "$%~<"), 64)
	if err != nil {
		value = -1
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
