package checkup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Standing is the verdict on one server by itself. It has passed if there is neither a finding nor anything unknown.
type Standing struct {
	// Finding is the first that withholds it, or one of its tools.
	Finding *Finding
	// Unknown says which check could not judge it, and why.
	Unknown string
	// IsUnmeasured is true if the user has accepted that its config alone was judged.
	IsUnmeasured bool
}

// Standings returns a standing for each server of the inventory, or an error if a check has failed or could not run.
func (r *Result) Standings(ctx context.Context) ([]Standing, error) {
	level, sets := sdk.High, r.Settings.Gates(r.options.Gates)
	for _, set := range sets {
		if set.Severity != "" && set.Severity.Rank() < level.Rank() {
			level = set.Severity
		}
	}
	isOfServers := func(finding Finding) bool { return finding.Artifact == "" }
	own := &Result{Policy: r.Policy, Inventory: r.Inventory, Fault: r.Fault, Findings: lists.Filter(r.Findings, isOfServers)}
	counts := func(outcome engine.Outcome) bool { return outcome.Status == engine.Ran || !outcome.NeedsArtifacts() }
	own.Outcomes = lists.Filter(r.Outcomes, counts)
	findings := lists.Filter(own.blame(ctx, level), isOfServers)
	if err := cmp.Or(own.Fault, own.Unknown()); err != nil {
		return nil, err
	}
	first := map[string]*Finding{}
	for i, finding := range findings {
		// A finding on the whole server says more than one on a tool.
		if known := first[finding.Server]; known == nil || known.Tool != "" && finding.Tool == "" {
			first[finding.Server] = &findings[i]
		}
	}
	standings := make([]Standing, len(r.Inventory.Servers))
	for i, server := range r.Inventory.Servers {
		standings[i].Finding = cmp.Or(first[server.Name], first[""])
		isAccepted := true
		for _, set := range sets {
			isAccepted = isAccepted && slices.ContainsFunc(append([]string{server.Name}, server.Config.Names...), func(name string) bool {
				return wildcard.MatchesAny(set.AllowUnmeasured, name)
			})
		}
		if server.Status != sdk.StatusOK && !isAccepted {
			standings[i].Unknown = r.unknownOf(server, level)
		}
		standings[i].IsUnmeasured = server.Status != sdk.StatusOK && standings[i].Unknown == ""
	}
	return standings, nil
}

// unknownOf says which check could not judge a server that was not measured.
// With --no-connect, the user has chosen to do without the built-in checks on tools.
func (r *Result) unknownOf(server sdk.Server, level sdk.Severity) string {
	var check string
	for _, outcome := range r.Outcomes {
		mayWithhold := outcome.Severity.Rank() >= level.Rank() && !r.ReportOnly[outcome.ID] &&
			!slices.Contains(outcome.Traits, sdk.TraitNeverWithholds)
		switch isOwn := outcome.Pack != engine.BuiltInPack || r.Settings.IsLocked(outcome.ID); {
		case outcome.Status != engine.Ran || !mayWithhold || outcome.ReadsOnlyConfig:
		case isOwn:
			return fmt.Sprintf("%s needs its tools, which are not known: %s", outcome.ID, server.Error)
		case server.Error != NoConnectReason:
			check = "the built-in checks need its tools, which are not known: " + server.Error
		}
	}
	return check
}
