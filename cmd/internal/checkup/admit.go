package checkup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These are the prefixes of the error of a server that was held back.
const (
	NoConnectReason = "not started, because of --no-connect"
	deniedReason    = "not started, because the policy denies it: "
)

// admit judges the configs before anything starts, and holds back each server that is denied on its config alone.
// It sees what --no-connect would. If a check that could deny a server fails, nothing is started.
func (p *Policy) admit(
	ctx context.Context, servers []*discover.Server, saved input.Saved, mayDeny func(engine.Check) bool,
) ([]Finding, error) {
	var sources []engine.Source
	var starters []*discover.Server // the server that would start each source
	for _, server := range servers {
		if source := saved[server].Source; source.Surface != nil {
			source.Name = server.Name
			sources, starters = append(sources, source), append(starters, nil)
			continue
		}
		// A proxy or gateway that is started whole would start those behind it.
		for _, inner := range p.forServers().seeThrough([]*discover.Server{new(*server)}, toClaimed) {
			source := collect.Declared(inner, p.options.Sources.InheritEnv)
			if source.Status != sdk.StatusFailed {
				source.Status, source.Error = sdk.StatusNotStarted, NoConnectReason
			}
			source.Releases = p.lookup.releasesOf(server)
			sources, starters = append(sources, source), append(starters, server)
		}
	}
	isChosen := func(check engine.Check) bool {
		return check.Severity == sdk.High && !p.ReportOnly[check.ID] && mayDeny(check) && !check.JudgesCalls() && !check.JudgesResults()
	}
	r := &Result{Policy: p, Inventory: p.newInventory(new(engine.Survey), sources)}
	r.comparePins()
	if err := r.judge(ctx, isChosen); err != nil {
		return nil, err
	}
	findings, denials := r.blame(ctx, sdk.High), []Finding{}
	for i, server := range starters {
		judged := r.Inventory.Servers[i]
		own := slices.IndexFunc(findings, func(finding Finding) bool { return finding.Server == judged.Name })
		switch {
		case server == nil || server.Status != "" || judged.Config.SwitchedOff:
		case own >= 0:
			server.Status, server.Reason = sdk.StatusNotStarted, deniedReason+findings[own].Check+": "+findings[own].Summary
			denials = append(denials, findings[own])
		case r.Fault != nil:
			server.Status, server.Reason = sdk.StatusNotStarted, "not started, because a check of its config has failed"
		}
	}
	return denials, r.Fault
}

// blame returns the findings that keep a server from starting at this level.
// A finding that names no server, as Conftest's do, is assigned to each server that triggers the check on its own.
// What the check says of the remaining servers together is kept as it is.
func (r *Result) blame(ctx context.Context, level sdk.Severity) (blamed []Finding) {
	var unplaced []Finding
	for _, finding := range r.Findings {
		if finding.Withholds(level) && finding.Server == "" {
			unplaced = append(unplaced, finding)
		} else if finding.Withholds(level) {
			blamed = append(blamed, finding)
		}
	}
	if unplaced == nil {
		return blamed
	}
	judgeOnly := func(servers []sdk.Server) []Finding {
		alone := &Result{Policy: r.Policy, Inventory: new(*r.Inventory)}
		alone.Inventory.Servers = slices.Clone(servers)
		err := alone.judge(ctx, func(check engine.Check) bool {
			return slices.ContainsFunc(unplaced, func(finding Finding) bool { return finding.Check == check.ID })
		})
		r.Fault = cmp.Or(r.Fault, err, alone.Fault)
		return slices.DeleteFunc(alone.Findings, func(finding Finding) bool { return finding.Server != "" })
	}
	ofNoServer, innocent := judgeOnly(nil), []sdk.Server{}
	for _, server := range r.Inventory.Servers {
		before := len(blamed)
		for _, finding := range judgeOnly([]sdk.Server{server}) {
			if !slices.ContainsFunc(ofNoServer, finding.saysTheSame) {
				finding.Server = server.Name
				blamed = append(blamed, finding)
			}
		}
		if len(blamed) == before {
			innocent = append(innocent, server)
		}
	}
	if len(innocent) < len(r.Inventory.Servers) {
		// A finding that names no server counts only if it was also made for the whole setup.
		return append(blamed, slices.DeleteFunc(judgeOnly(innocent), func(finding Finding) bool {
			return slices.ContainsFunc(ofNoServer, finding.saysTheSame) && !slices.ContainsFunc(unplaced, finding.saysTheSame)
		})...)
	}
	return append(blamed, unplaced...)
}

func (f Finding) saysTheSame(other Finding) bool {
	return f.Check == other.Check && f.Summary == other.Summary
}

// keepDenials adds the findings that kept a server from starting, if the checks no longer make them now that the others are measured.
func (r *Result) keepDenials(denials []Finding) {
	for _, denial := range denials {
		if !slices.ContainsFunc(r.Findings, func(finding Finding) bool {
			return finding.Fingerprint == denial.Fingerprint || finding.saysTheSame(denial)
		}) {
			r.Findings = slices.Insert(r.Findings, 0, denial)
		}
	}
}

// DeniedBy returns the id of the check that has held a server back, or "".
func DeniedBy(server *discover.Server) string {
	finding, isDenied := strings.CutPrefix(server.Reason, deniedReason)
	if check, _, _ := strings.Cut(finding, ":"); isDenied {
		return check
	}
	return ""
}
