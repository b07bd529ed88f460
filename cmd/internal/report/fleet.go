package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These keep a summary the same size for any number of inventories.
const (
	maxPlaces = checkup.MostPlaces
	maxGroups = 5000

	serversShown = 25
)

// fleet sums up the results on many inventories, and keeps none of them.
type fleet struct {
	judged, waived        int
	unreadable            checkup.Spread
	unlisted              int // rows beyond maxGroups
	findings              map[findingKey]*checkup.Finding
	servers               map[serverKey]*fleetServer
	artifacts             map[string]*fleetArtifact
	configErrors, skipped map[gapKey]*fleetGap
	outcomes              checkup.FleetOutcomes
	packages              map[sdk.Package]*checkup.Spread
	// roster is nil unless a page is asked for.
	roster *formats.Roster
}

// serverKey identifies one server, even if other machines use its name for another.
type serverKey struct {
	name string
	checkup.Identity
}

// findingKey is shared only by findings that say the same about the same server or artifact.
type findingKey struct {
	serverKey
	artifact, fingerprint, summary, detail, evidence string
}

type fleetServer struct {
	Name string `json:"name"`
	checkup.Spread
	// MostTokens is nil if no inventory has measured the server.
	MostTokens *int `json:"most_tokens"`
	// These count the inventories in which it could not be reached, or was kept from starting. Error is from the first.
	Failed     int    `json:"failed,omitzero"`
	NotStarted int    `json:"not_started,omitzero"`
	Error      string `json:"error,omitempty"`
}

// identityOf takes the arguments too where there is no package, as a command such as node says nothing by itself.
func identityOf(config sdk.Config) checkup.Identity {
	command := formats.Joined(" ", config.Command, formats.If(config.Package == "", strings.Join(config.Args, " ")))
	command = new(mask.Masker).Text(command) // the release that exported it may have known fewer forms of a secret
	return checkup.Identity{Package: config.Package, Version: config.Version, Host: config.Host, Command: command}
}

func (s *fleetServer) launched() string {
	return formats.Joined(" ", cmp.Or(s.Package+s.Host, s.Command), s.Version)
}

// failure is "" if it was measured wherever that was tried.
func (s *fleetServer) failure() string {
	return formats.If(s.Error != "",
		fmt.Sprintf("not measured in %s of %s, such as %s", human.Number(s.Failed+s.NotStarted), human.Number(s.Count), s.Error))
}

// WriteFleet judges exported inventories, and prints each one's JSON before it reads the next.
func (r *Output) WriteFleet(ctx context.Context, out *console.Console, policy *checkup.Policy, files []string) (checkup.Verdict, error) {
	members, f := r.takeJSON(out), &fleet{
		findings: map[findingKey]*checkup.Finding{}, servers: map[serverKey]*fleetServer{},
		artifacts: map[string]*fleetArtifact{}, configErrors: map[gapKey]*fleetGap{}, skipped: map[gapKey]*fleetGap{},
		packages: map[sdk.Package]*checkup.Spread{},
	}
	if r.writes("html") {
		f.roster = formats.NewRoster()
	}
	exports := r.takeExports(out)
	verdict, err := policy.JudgeFleet(ctx, files, func(file string, result *checkup.Result, unreadable error) {
		if unreadable != nil {
			f.unreadable.Reach(file)
			exports.addUnreadable(file, unreadable)
			why := unreadable.Error()
			members.add(map[string]any{"file": file, "error": why, "verdict": "unknown", "reasons": []string{why}})
			return
		}
		f.add(file, result)
		exports.add(file, result)
		members.add(memberJSON(file, result))
	})
	views := Views{Inputs: files, Packs: policy.Packs}
	unwritten := exports.end(views, err)
	if err != nil {
		return verdict, err
	}
	sum, servers := f.sum(policy, verdict)
	views.Document = func() *formats.Document { return f.document(sum, servers, exports.bom) }
	return verdict, errors.Join(unwritten, members.end(f.sumJSON(sum, servers), views), r.Write(out, views))
}

func (f *fleet) add(file string, r *checkup.Result) {
	f.judged, f.waived = f.judged+1, f.waived+len(r.Waived)
	place, keys, subjects := checkup.PlaceOf(file, r.Inventory.Labels), map[string]serverKey{}, subjectRows{}
	f.roster.Enter(file, formats.Labels(r.Inventory))
	for _, server := range r.Served() {
		key := serverKey{server.Name, identityOf(server.Config)}
		keys[server.Name] = key
		if row := groupOf(f, f.servers, key, fleetServer{Name: server.Name, Spread: checkup.Spread{Identity: key.Identity}}); row != nil {
			row.add(file, place, server)
			subjects.has(f.roster, formats.Subject{Server: server.Name}, &row.Spread, server.Clients)
		}
	}
	f.addPackages(place, r.Inventory.Servers, subjects)
	artifactKeys := f.addArtifacts(place, r.Inventory.Artifacts, subjects)
	f.addGaps(place, r.Inventory)
	for _, finding := range r.Findings {
		key := findingKey{
			keys[finding.Server], artifactKeys[finding.Artifact], finding.Fingerprint, finding.Summary, finding.Detail, finding.Evidence,
		}
		if finding.Evidence == finding.File {
			key.evidence = "" // a path is no wording
		}
		finding.File, finding.Line = "", 0 // they differ from machine to machine
		finding.Spread = &checkup.Spread{Identity: key.Identity, FirstFile: file}
		if group := groupOf(f, f.findings, key, finding); group != nil {
			group.Reach(place)
			on := subjects[formats.SubjectOf(finding)]
			f.roster.Has(group.Spread, on.clients, on.rows...)
		}
	}
	f.outcomes.Add(r)
}

func (s *fleetServer) add(file, place string, server sdk.Server) {
	if s.Reach(place); server.Tokens != nil {
		s.MostTokens = new(max(server.Tokens.Anthropic, *cmp.Or(s.MostTokens, new(0))))
	}
	switch {
	case server.Status == sdk.StatusOK || server.Error == checkup.NoConnectReason:
		return
	case server.Status == sdk.StatusNotStarted:
		s.NotStarted++
	default:
		s.Failed++
	}
	s.Error = cmp.Or(s.Error, fmt.Sprintf("%s: %.300s", file, server.Error))
}

func groupOf[Key comparable, Group any](f *fleet, groups map[Key]*Group, key Key, first Group) *Group {
	if groups[key] == nil && len(groups) < maxGroups {
		groups[key] = &first
	}
	if groups[key] == nil {
		f.unlisted++
	}
	return groups[key]
}

// sum returns a result whose servers and findings are the distinct ones, and the rows of those servers.
func (f *fleet) sum(policy *checkup.Policy, verdict checkup.Verdict) (*checkup.Result, []*fleetServer) {
	r := &checkup.Result{Policy: policy, Inventory: &sdk.Inventory{}, Verdict: verdict}
	servers := slices.SortedFunc(maps.Values(f.servers), func(a, b *fleetServer) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name), cmp.Compare(fmt.Sprint(a.Identity), fmt.Sprint(b.Identity)))
	})
	for _, namesakes := range lists.GroupBy(servers, func(server *fleetServer) string { return server.Name }) {
		taken := map[string]int{}
		for _, server := range namesakes {
			launched := fmt.Sprintf("%.80s", cmp.Or(server.launched(), "no command"))
			if taken[launched]++; len(namesakes) > 1 {
				ordinal := formats.If(taken[launched] > 1, fmt.Sprint(", ", taken[launched]))
				server.Label = fmt.Sprintf("%s (%s%s)", server.Name, launched, ordinal)
			}
			standIn := sdk.Server{Name: cmp.Or(server.Label, server.Name), Status: sdk.StatusOK, Error: server.failure()}
			if server.MostTokens == nil || server.Error != "" {
				standIn.Status, standIn.Error = sdk.StatusNotStarted, cmp.Or(standIn.Error, checkup.NoConnectReason)
			}
			r.Inventory.Servers = append(r.Inventory.Servers, standIn)
		}
	}
	labels := map[string]string{}
	for _, artifact := range f.sortedArtifacts() {
		labels[artifact.Key] = artifact.Label
	}
	for key, finding := range f.findings {
		finding.Label = cmp.Or(labels[key.artifact], cmp.Or(f.servers[key.serverKey], &fleetServer{}).Label)
		r.Findings = append(r.Findings, *finding)
	}
	slices.SortFunc(r.Findings, func(a, b checkup.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Check, b.Check),
			b.Count-a.Count, cmp.Compare(a.Subject(), b.Subject()),
			cmp.Compare(a.Fingerprint, b.Fingerprint), cmp.Compare(a.FirstFile, b.FirstFile), cmp.Compare(a.Summary, b.Summary))
	})
	r.Outcomes = f.outcomes.Sum()
	return r, servers
}

func (f *fleet) document(sum *checkup.Result, servers []*fleetServer, bom *formats.BOM) *formats.Document {
	judged := strings.Replace(human.Counted(f.judged, "inventory"), "ys", "ies", 1) + " judged"
	d := newDocument(sum, "scan", scanTitle, formats.Joined(" · ", judged,
		human.Counted(len(servers), "server"), formats.CountedIfAny(len(f.artifacts), "artifact", ""),
		formats.CountedIfAny(f.waived, "finding", " waived")))
	d.Badge.Label, d.Roster, d.BOM = "context tax", f.roster, bom
	d.Figure("Inventories", f.judged, "")
	d.Figure("Servers", len(servers), "")
	if f.unreadable.Count > 0 {
		addWarning(d, "Not read: "+formats.Places(&f.unreadable))
	}
	if f.unlisted > 0 {
		addWarning(d, "The summary is full, and leaves out "+human.Number(f.unlisted)+" of its rows; --json lists all.")
	}
	table := d.Section(formats.Head, "Servers", "").
		Table(names("SERVER", 16), names("PACKAGE OR HOST", 16), numbers("TOKENS"), numbers("FOUND IN"))
	table.Usual = serversShown
	for _, server := range servers {
		row := table.Row(bold(server.Name), server.launched(), dash, server.Count)
		if row.FoundIn(&server.Spread, f.roster); server.MostTokens != nil {
			row.Cells[2] = formats.Plain.Of(*server.MostTokens)
		}
		if server.Error != "" {
			row.Note(red(server.failure()))
		}
	}
	f.listPackages(d)
	f.listArtifacts(d)
	f.listGaps(d)
	addFindings(d)
	return d
}
