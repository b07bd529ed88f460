package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These keep a summary the same size for any number of inventories.
const (
	maxPlaces = 20
	maxGroups = 5000

	placesShown  = 3
	serversShown = 25
)

// Fleet sums up the reports on many inventories, and keeps none of them.
type Fleet struct {
	Policy
	judged     int
	unreadable occurrences
	waived     int
	unlisted   int // findings and servers beyond maxGroups
	findings   map[string]*fleetFinding
	servers    map[fleetServerKey]*fleetServer
	outcomes   map[string]engine.Outcome
	notRun     map[string]int
}

// occurrences counts inventories, and names the first.
type occurrences struct {
	Count int      `json:"inventories"`
	Where []string `json:"where"`

	firstFile string
}

func (o *occurrences) add(place string) {
	if o.Count++; len(o.Where) < maxPlaces {
		o.Where = append(o.Where, place)
	}
}

func (o *occurrences) String() string {
	text := strings.Join(o.Where[:min(len(o.Where), placesShown)], ", ")
	if o.Count > placesShown {
		text += fmt.Sprintf(" and %s more", human.Number(o.Count-placesShown))
	}
	return text
}

type fleetFinding struct {
	sdk.Finding
	occurrences
}

type fleetServerKey struct {
	Name    string `json:"name"`
	Package string `json:"package,omitempty"`
	Version string `json:"version,omitempty"`
	Host    string `json:"host,omitempty"`
}

type fleetServer struct {
	fleetServerKey
	// MostTokens is nil if no inventory has measured the server.
	MostTokens *int `json:"most_tokens"`
	// Failed counts the inventories in which it could not be reached, and Error is from the first.
	Failed int    `json:"failed,omitzero"`
	Error  string `json:"error,omitempty"`
	occurrences
}

func (s *fleetServer) failure() string {
	return fmt.Sprintf("not measured in %s of %s, such as %s", human.Number(s.Failed), human.Number(s.Count), s.Error)
}

// NewFleet returns an empty summary.
func NewFleet(policy Policy) *Fleet {
	return &Fleet{
		Policy: policy, findings: map[string]*fleetFinding{}, servers: map[fleetServerKey]*fleetServer{},
		outcomes: map[string]engine.Outcome{}, notRun: map[string]int{},
	}
}

// AddUnreadable counts a file that is not an inventory.
func (f *Fleet) AddUnreadable(file string) { f.unreadable.add(file) }

// Add counts the report on one inventory.
func (f *Fleet) Add(file string, r *Report) {
	f.judged, f.waived = f.judged+1, f.waived+len(r.Waived)
	place := file
	if labels := r.Inventory.Labels; len(labels) > 0 {
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(labels)) {
			pairs = append(pairs, key+"="+labels[key])
		}
		place += fmt.Sprintf(" (%.200s)", strings.Join(pairs, " "))
	}
	for _, finding := range r.Findings {
		finding.File, finding.Line = "", 0 // they differ from machine to machine
		if group := groupOf(f, f.findings, finding.Fingerprint, fleetFinding{finding, occurrences{firstFile: file}}); group != nil {
			group.add(place)
		}
	}
	for _, server := range r.Served() {
		key := fleetServerKey{server.Name, server.Config.Package, server.Config.Version, server.Config.Host}
		if group := groupOf(f, f.servers, key, fleetServer{fleetServerKey: key}); group != nil {
			if group.add(place); server.Tokens != nil && (group.MostTokens == nil || *group.MostTokens < server.Tokens.Anthropic) {
				group.MostTokens = new(server.Tokens.Anthropic)
			}
			if server.Status != sdk.StatusOK && server.Status != sdk.StatusNotStarted {
				group.Failed, group.Error = group.Failed+1, cmp.Or(group.Error, fmt.Sprintf("%s: %.300s", file, server.Error))
			}
		}
	}
	for _, outcome := range r.Outcomes {
		if outcome.Status == engine.NotRun {
			f.notRun[outcome.ID]++
		}
		// A failure anywhere counts most, and then an inventory on which the check could not run.
		if earlier := f.outcomes[outcome.ID].Status; earlier == "" || earlier != engine.Failed && outcome.Status != engine.Ran {
			f.outcomes[outcome.ID] = outcome
		}
	}
}

func groupOf[Key comparable, Group any](f *Fleet, groups map[Key]*Group, key Key, first Group) *Group {
	if groups[key] == nil && len(groups) < maxGroups {
		groups[key] = &first
	}
	if groups[key] == nil {
		f.unlisted++
	}
	return groups[key]
}

// summary returns the sums as a report whose findings are the distinct ones.
func (f *Fleet) summary() (*Report, []*fleetServer) {
	r := &Report{Policy: f.Policy, Inventory: &sdk.Inventory{}, where: map[string]*occurrences{}}
	for _, group := range slices.SortedFunc(maps.Values(f.findings), func(a, b *fleetFinding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Check, b.Check), b.Count-a.Count,
			cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Fingerprint, b.Fingerprint))
	}) {
		r.Findings, r.where[group.Fingerprint] = append(r.Findings, group.Finding), &group.occurrences
	}
	for _, id := range slices.Sorted(maps.Keys(f.outcomes)) {
		outcome := f.outcomes[id]
		if outcome.Status == engine.NotRun && f.notRun[id] < f.judged {
			outcome.Reason += fmt.Sprintf(" in %s of %s", human.Number(f.notRun[id]), human.Number(f.judged))
		}
		r.Outcomes = append(r.Outcomes, outcome)
	}
	return r, slices.SortedFunc(maps.Values(f.servers), func(a, b *fleetServer) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(fmt.Sprint(a.fleetServerKey), fmt.Sprint(b.fleetServerKey)))
	})
}

// Text returns the terminal report.
func (f *Fleet) Text(style Style) string {
	p := &page{Style: style}
	r, servers := f.summary()
	p.heading("MCP checkup", f.remark(servers))
	if f.unreadable.Count > 0 {
		p.paragraph(2, 2, span{"Not read: ", red}, span{f.unreadable.String(), plain})
	}
	f.serverTable(p, servers)
	r.findings(p)
	return p.String()
}

func (f *Fleet) remark(servers []*fleetServer) string {
	remark := fmt.Sprintf("%s judged · %s", strings.Replace(human.Counted(f.judged, "inventory"), "ys", "ies", 1), human.Counted(len(servers), "server"))
	if f.waived > 0 {
		remark += " · " + human.Counted(f.waived, "finding") + " waived"
	}
	return remark
}

func (f *Fleet) serverTable(p *page, servers []*fleetServer) {
	shown := len(servers)
	if !p.Verbose {
		shown = min(shown, serversShown)
	}
	var rows []row
	for _, server := range servers[:shown] {
		tokens := "–"
		if server.MostTokens != nil {
			tokens = human.Number(*server.MostTokens)
		}
		rows = append(rows, row{
			cells: []span{{server.Name, bold}, {strings.TrimSpace(server.Package + server.Host + " " + server.Version), plain}, {tokens, plain}, {human.Number(server.Count), plain}},
			below: func() {
				if p.paragraph(4, 2, span{"in " + server.String(), faint}); server.Failed > 0 {
					p.paragraph(4, 2, span{server.failure(), red})
				}
			},
		})
	}
	p.blank()
	p.table([]column{{title: "SERVER", shrinksTo: 16}, {title: "PACKAGE OR HOST", shrinksTo: 16}, {title: "TOKENS", right: true}, {title: "FOUND IN", right: true}}, rows)
	if shown < len(servers) {
		p.paragraph(2, 2, span{fmt.Sprintf("and %s more (--verbose shows them)", human.Number(len(servers)-shown)), faint})
	}
	if f.unlisted > 0 {
		p.paragraph(2, 2, span{fmt.Sprintf("The summary is full, and leaves out %s findings and servers; --json lists all.", human.Number(f.unlisted)), yellow})
	}
}

// JSON returns the sums. The document of a fleet has them after the list of [Report.MemberJSON].
func (f *Fleet) JSON() any {
	r, servers := f.summary()
	verdict := r.verdictJSON()
	return struct {
		Judged     int                `json:"judged"`
		Unreadable int                `json:"unreadable"`
		Unlisted   int                `json:"unlisted"`
		Servers    []*fleetServer     `json:"servers"`
		Findings   []findingJSON      `json:"findings"`
		Waivers    []*settings.Waiver `json:"waivers,omitempty"`
		Checks     []checkJSON        `json:"checks"`
		Packs      []packJSON         `json:"packs"`
	}{f.judged, f.unreadable.Count, f.unlisted, append([]*fleetServer{}, servers...), verdict.Findings, verdict.Waivers, verdict.Checks, verdict.Packs}
}

// MemberJSON returns the verdict on one inventory of a fleet.
func (r *Report) MemberJSON(file string) any {
	verdict := r.verdictJSON()
	names := []string{}
	for _, server := range r.Inventory.Servers {
		names = append(names, server.Name)
	}
	return struct {
		File     string            `json:"file"`
		Labels   map[string]string `json:"labels"`
		Servers  []string          `json:"servers"`
		Totals   any               `json:"totals"`
		Findings []findingJSON     `json:"findings"`
		Waived   []findingJSON     `json:"waived"`
		// Only the checks that did not run.
		Checks []checkJSON `json:"checks"`
	}{
		file, r.Inventory.Labels, names, verdict.Totals, verdict.Findings, verdict.Waived,
		slices.DeleteFunc(verdict.Checks, func(check checkJSON) bool { return check.Status == engine.Ran }),
	}
}
