package advice

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// daysWorthNaming is the shortest history that is reported in days.
// A shorter history is reported in conversations, to show how little evidence there is.
const daysWorthNaming = 7

func isOfUse(finding checkup.Finding) bool { return slices.Contains(finding.By.Needs, sdk.FactUsage) }

// forUnusedServers makes an action for each client that could do without a server or some of its tools.
func (p planner) forUnusedServers(ctx context.Context) (actions []*Action) {
	unused := map[string][]checkup.Finding{}
	for _, finding := range p.Advised {
		if finding.By.Cure == sdk.CureHideTool || finding.By.Cure == sdk.CureTurnOffServer {
			unused[finding.Server] = append(unused[finding.Server], finding)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.measured)) {
		for _, uses := range lists.GroupBy(p.configured[name].Uses, func(use discover.Use) string { return use.Client }) {
			if action := p.doWithout(p.measured[name], unused[name], uses[0]); action != nil {
				actions = append(actions, action)
			}
		}
	}
	if actions == nil {
		return nil
	}
	actions, supposed := p.weigh(actions)
	automatic := lists.Filter(actions, func(action *Action) bool { return action.Automatic })
	if len(automatic) > 0 {
		for _, finding := range p.take(supposed.Cleared(ctx)) {
			lastFor(automatic, finding.Server).clear(finding)
		}
	}
	return actions
}

// lastFor picks the action that finally clears a finding. Clearing it may take several actions, and the last may concern another server.
func lastFor(actions []*Action, server string) *Action {
	for _, action := range slices.Backward(actions) {
		if action.servers[0] == server {
			return action
		}
	}
	return actions[len(actions)-1]
}

// doWithout makes the action for a server's findings on unused tools. It returns nil if there is nothing to do in this client.
func (p planner) doWithout(server sdk.Server, findings []checkup.Finding, use discover.Use) *Action {
	usage, client, known := server.Usage, use.Client, p.knownAs(server.Name, use)
	if usage == nil || len(usage.Clients) == 0 {
		return nil
	}
	action := &Action{Client: client, servers: []string{server.Name}}
	name, place := human.Clip(known, longestName), ":"+client+":"+p.idOf(server.Name, use)
	unused, hasHistory := toolsOf(findings), slices.Contains(usage.Clients, client)
	if !hasHistory && usage.Calls > 0 {
		unused = append(unused, doneWithout(server)...)
	}
	hidden, kept := offered(server, client, unused)
	isWhole := slices.ContainsFunc(findings, func(finding checkup.Finding) bool { return finding.By.Cure == sdk.CureTurnOffServer })
	var err error
	switch {
	case isWhole && hasHistory:
		action.ID, action.Summary = "off"+place, fmt.Sprintf("Turn off %s, which you have not called in %s", name, spanOf(usage))
		if slices.Contains(usage.MayBeNewIn, client) {
			action.How = "It may be newer than your last conversation. " +
				"To turn it off all the same: " + CommandFor(p.Result, "--action", action.ID)
		}
		action.suppose = func(s checkup.Supposed) checkup.Supposed { return s.TurningOff(server.Name, client) }
		action.changes, err = p.means.TurnOff(p.configured[server.Name], client)
	case !isWhole && hidden != nil:
		span := spanOf(usage)
		if action.ID = "hide" + place; !hasHistory {
			span = someOf(usage.Clients)
			action.How = "Their use in " + client + " is unknown. " +
				"To hide them there all the same: " + CommandFor(p.Result, "--action", action.ID)
		}
		action.Summary = fmt.Sprintf("Turn off %s of %s that you have not called in %s", human.Counted(len(hidden), "tool"), name, span)
		action.suppose = func(s checkup.Supposed) checkup.Supposed { return s.Hiding(server.Name, client, hidden) }
		action.changes, err = p.means.Hide(p.configured[server.Name], client, hidden, kept)
	default:
		return nil
	}
	if action.Automatic = err == nil && action.How == ""; err != nil {
		action.changes, action.How = nil, err.Error()
	}
	return action
}

// knownAs returns the name that the user has given a server in that client, unless it stands for others too.
func (p planner) knownAs(server string, use discover.Use) string {
	isAlike := func(theirs discover.Use) bool { return theirs.Client == use.Client && theirs.Name == use.Name }
	for name, other := range p.configured {
		if name == server && other.Gateway != "" || name != server && slices.ContainsFunc(other.Uses, isAlike) {
			return server
		}
	}
	return cmp.Or(use.Name, server)
}

// idOf returns the id of a server's action.
// It ends in a digest if the name is not safe to type, so that one --action never picks two servers.
func (p planner) idOf(server string, use discover.Use) string {
	name := p.knownAs(server, use)
	if safe := discover.AsToolName(name); safe != name {
		return fmt.Sprintf("%.*s-%.3x", longestName, safe, sha256.Sum256([]byte(name)))
	}
	return name
}

// doneWithout returns the tools that have no calls, and that every client with a history hides already.
func doneWithout(server sdk.Server) []string {
	tools, _ := splitTools(server.Tools, func(tool sdk.Tool) bool {
		isOffered := func(client string) bool { return !slices.Contains(tool.FilteredBy, client) }
		return tool.Usage == nil && !slices.ContainsFunc(server.Usage.Clients, isOffered)
	})
	return tools
}

func spanOf(usage *sdk.Usage) string {
	if usage.Days >= daysWorthNaming {
		return human.Counted(usage.Days, "day")
	}
	return human.Counted(usage.Conversations, "conversation")
}

// weigh works out each saving as if the larger automatic savings were already made, so that a client's savings add up.
// It drops an action that saves nothing: a client may defer its tools, or stop deferring once they are few.
// It also returns the setup after the automatic actions.
func (p planner) weigh(actions []*Action) (useful []*Action, supposed checkup.Supposed) {
	supposed = p.Suppose()
	tokens := map[string]int{}
	for _, action := range actions {
		if _, isKnown := tokens[action.Client]; !isKnown {
			tokens[action.Client] = supposed.ServerTokens(action.Client)
		}
		action.SavesEveryTurn = tokens[action.Client] - action.suppose(supposed).ServerTokens(action.Client)
	}
	slices.SortStableFunc(actions, func(a, b *Action) int { return cmp.Or(byHand(a)-byHand(b), b.SavesEveryTurn-a.SavesEveryTurn) })
	for _, action := range actions {
		next := action.suppose(supposed)
		action.SavesEveryTurn = tokens[action.Client] - next.ServerTokens(action.Client)
		if action.SavesEveryTurn < 0 || action.SavesEveryTurn == 0 && !p.isReportedUnused(action.servers[0]) {
			continue
		}
		if useful = append(useful, action); action.Automatic {
			supposed, tokens[action.Client] = next, tokens[action.Client]-action.SavesEveryTurn
		}
	}
	return useful, supposed
}

func (p planner) isReportedUnused(server string) bool {
	isOpen := func(finding checkup.Finding) bool { return finding.Server == server && p.open[finding.Fingerprint] }
	return slices.ContainsFunc(p.Advised, isOpen)
}

// forUnusedArtifacts gives the saving of the client that gains most.
func (p planner) forUnusedArtifacts() (actions []*Action) {
	unused := lists.Filter(p.Advised, func(finding checkup.Finding) bool { return finding.Artifact != "" })
	for _, findings := range lists.GroupBy(unused, func(finding checkup.Finding) string { return finding.Check }) {
		var names []string
		for _, finding := range findings {
			names = append(names, finding.Artifact)
		}
		action, now := p.ordered(findings), p.Suppose()
		for _, client := range p.Clients {
			if saving := now.ArtifactTokens(client.ID) - now.Without(names).ArtifactTokens(client.ID); saving > action.SavesEveryTurn {
				action.Client, action.SavesEveryTurn = client.ID, saving
			}
		}
		action.ID, action.How = action.ID+":by-hand", findings[0].By.Remedy
		if action.clear(p.take(findings)...); action.SavesEveryTurn+len(action.Clears) > 0 {
			actions = append(actions, action)
		}
	}
	return actions
}
