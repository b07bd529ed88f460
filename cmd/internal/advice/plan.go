package advice

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// planner turns findings into actions. What an action does comes from the metadata of its check.
type planner struct {
	*checkup.Result
	means *means.Means
	// configured and measured hold the servers of this project and of the user, by name.
	configured map[string]*discover.Server
	measured   map[string]sdk.Server
	// open holds the fingerprints of the reported findings that no action clears yet.
	open map[string]bool
	// kinds holds the kind of each artifact whose name alone would be unclear, by its name.
	kinds map[string]string
}

// Plan returns what would make the setup better, best first. Each reported finding belongs to one action.
func Plan(ctx context.Context, setup *checkup.Setup, result *checkup.Result) []Action {
	p := planner{result, means.New(setup), map[string]*discover.Server{}, map[string]sdk.Server{}, map[string]bool{}, map[string]string{}}
	for _, artifact := range result.Inventory.Artifacts {
		if slices.Contains(kindsWithPlainNames, artifact.Kind) {
			p.kinds[artifact.Name] = artifact.Kind
		}
	}
	for i, server := range cmp.Or(result.Used, result.Inventory).Servers {
		if server.Config.Project == "" {
			p.configured[server.Name], p.measured[server.Name] = setup.Servers[i], server
		}
	}
	for _, finding := range result.Findings {
		p.open[finding.Fingerprint] = true
	}
	planned := slices.Concat(p.forUnusedServers(ctx), p.forUnusedArtifacts())
	for _, findings := range lists.GroupBy(result.Findings, func(finding checkup.Finding) string { return finding.Check }) {
		planned = append(planned, p.forCheck(ctx, p.take(findings))...)
	}
	planned = joinAlike(planned)
	slices.SortStableFunc(planned, bestFirst)
	actions := []Action{}
	for _, action := range planned {
		action.conclude()
		actions = append(actions, *action)
	}
	return actions
}

// take marks the findings as cleared, and returns those that were still open.
func (p planner) take(findings []checkup.Finding) []checkup.Finding {
	return lists.Filter(findings, func(finding checkup.Finding) bool {
		defer delete(p.open, finding.Fingerprint)
		return p.open[finding.Fingerprint]
	})
}

// forCheck makes one action for the findings that can be cured automatically, and another for the rest.
func (p planner) forCheck(ctx context.Context, findings []checkup.Finding) (actions []*Action) {
	var cured, rest []checkup.Finding
	var changes []means.Change
	var obstacle error
	for _, together := range lists.GroupBy(findings, curedWith) {
		if more, err := p.cure(together); err == nil && len(more) > 0 {
			cured, changes = append(cured, together...), append(changes, more...)
		} else if rest = append(rest, together...); len(rest) == len(together) {
			obstacle = err
		}
	}
	if cured != nil {
		action := p.ordered(cured)
		action.Automatic, action.changes, action.stage = true, changes, slices.Index(curesInOrder, cured[0].By.Cure)
		if action.clear(cured...); cured[0].By.Cure == sdk.CureHideTool {
			action.Clears = p.goneOnceHidden(ctx, cured)
		}
		actions = append(actions, action)
	}
	if rest != nil {
		action := p.ordered(rest)
		if action.ID, action.How = action.ID+":by-hand", rest[0].By.Remedy; obstacle != nil {
			action.How = obstacle.Error()
			if first := rest[0].Owner(); slices.ContainsFunc(rest, func(other checkup.Finding) bool { return other.Owner() != first }) {
				action.How = "for " + human.Clip(first, longestName) + ", " + action.How
			}
		}
		action.clear(append(rest, p.take(p.mootOnceRefused(rest))...)...)
		actions = append(actions, action)
	}
	return actions
}

// mootOnceRefused returns the lesser findings on the packages that these findings say not to install.
func (p planner) mootOnceRefused(findings []checkup.Finding) []checkup.Finding {
	refused := map[string]bool{}
	for _, finding := range findings {
		refused[finding.Server] = finding.By.Cure == sdk.CureTurnOffServer && checkup.IsVetted(p.measured[finding.Server])
	}
	return lists.Filter(p.Findings, func(finding checkup.Finding) bool { return refused[finding.Server] && finding.Severity != sdk.High })
}

// goneOnceHidden returns the fingerprints of the findings that hiding the tools removes.
// A check may still report a tool that no client offers.
func (p planner) goneOnceHidden(ctx context.Context, findings []checkup.Finding) (gone []string) {
	supposed := p.Suppose()
	for _, group := range lists.GroupBy(findings, curedWith) {
		for _, client := range p.measured[group[0].Server].Clients {
			supposed = supposed.Hiding(group[0].Server, client, toolsOf(group))
		}
	}
	for _, finding := range supposed.Cleared(ctx) {
		if slices.ContainsFunc(findings, func(ours checkup.Finding) bool { return ours.Fingerprint == finding.Fingerprint }) {
			gone = append(gone, finding.Fingerprint)
		}
	}
	return gone
}

// curesInOrder lists first the cures that may rewrite an entry, so that the later cures work on the rewritten text.
var curesInOrder = []string{sdk.CureHideTool, sdk.CureTurnOffServer, sdk.CurePinVersion, sdk.CureAskFirst, sdk.CureReferToSecret}

// curedWith returns a key that findings share if one edit cures them.
// One edit cures all of a server's findings, except that each secret needs its own.
func curedWith(finding checkup.Finding) string {
	if finding.By.Cure == sdk.CureReferToSecret {
		return finding.Fingerprint
	}
	return finding.Server
}

func toolsOf(findings []checkup.Finding) (tools []string) {
	for _, finding := range findings {
		tools = append(tools, finding.Tool)
	}
	return tools
}

// cure returns nothing for findings whose check names no cure.
func (p planner) cure(findings []checkup.Finding) (changes []means.Change, err error) {
	finding := findings[0]
	server, measured := p.configured[finding.Server], p.measured[finding.Server]
	if server == nil || isOfUse(finding) {
		return nil, nil
	}
	switch finding.By.Cure {
	case sdk.CurePinVersion:
		return p.means.Pin(server)
	case sdk.CureReferToSecret:
		return p.means.Refer(server, finding.Pointer, finding.File)
	case sdk.CureAskFirst:
		if measured.Status != sdk.StatusOK {
			return nil, nil // which of its tools only read is unknown
		}
		reading, others := splitTools(measured.Tools, onlyReads)
		return p.means.AskFirst(server, reading, others)
	case sdk.CureHideTool, sdk.CureTurnOffServer:
		for _, use := range server.Uses {
			var more []means.Change
			if finding.By.Cure == sdk.CureTurnOffServer {
				more, err = p.means.TurnOff(server, use.Client)
			} else if hidden, kept := offered(measured, use.Client, toolsOf(findings)); hidden != nil {
				more, err = p.means.Hide(server, use.Client, hidden, kept)
			}
			if changes = append(changes, more...); err != nil {
				return nil, err
			}
		}
		if changes == nil && finding.By.Cure == sdk.CureHideTool && finding.Tool != "" && len(server.Uses) > 0 {
			return nil, errors.New("the tools are hidden already; have the check pass over those that filtered_by names, or waive it")
		}
	}
	return changes, nil
}

func onlyReads(tool sdk.Tool) bool {
	acts := func(can string) bool { return can == "writes" || can == "executes" || can == "sends_out" }
	return !slices.ContainsFunc(tool.Capabilities, acts)
}

func splitTools(tools []sdk.Tool, isFirst func(sdk.Tool) bool) (first, others []string) {
	for _, tool := range tools {
		if isFirst(tool) {
			first = append(first, tool.Name)
		} else {
			others = append(others, tool.Name)
		}
	}
	return first, others
}

// offered splits the tools that a client offers today into the unwanted ones and the others.
func offered(server sdk.Server, client string, unwanted []string) (hidden, kept []string) {
	tools := lists.Filter(server.Tools, func(tool sdk.Tool) bool { return !slices.Contains(tool.FilteredBy, client) })
	return splitTools(tools, func(tool sdk.Tool) bool { return slices.Contains(unwanted, tool.Name) })
}
