package checkup

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These begin the error of a server that was held back.
const (
	noConnectReason = "not started, because of --no-connect"
	deniedReason    = "not started, because the policy denies it: "
)

// admit judges the configs before anything starts, and holds back each server that is denied on its config alone.
// It sees what --no-connect would. If a check that could deny a server fails, nothing is started.
func (p *Policy) admit(ctx context.Context, servers []*discover.Server, sources []engine.Source, mayDeny func(engine.Check) bool) ([]Finding, error) {
	sources = slices.Clone(sources)
	for i, source := range sources {
		if source.Surface == nil && source.Status != sdk.StatusFailed {
			sources[i].Status, sources[i].Error = sdk.StatusNotStarted, noConnectReason
		}
	}
	isChosen := func(check engine.Check) bool {
		return check.Severity == sdk.High && !p.ReportOnly[check.ID] && mayDeny(check) && !check.JudgesCalls() && !check.JudgesResults()
	}
	r := &Result{Policy: p, Inventory: engine.NewInventory(sources, p.Labels)}
	r.comparePins()
	if err := r.judge(ctx, isChosen); err != nil {
		return nil, err
	}
	findings, denials := r.blame(ctx, sdk.High), []Finding{}
	for i, server := range servers {
		own := slices.IndexFunc(findings, func(finding Finding) bool { return finding.Server == r.Inventory.Servers[i].Name })
		switch {
		case server.Status != "" || sources[i].Surface != nil:
		case own >= 0:
			server.Status, server.Reason = sdk.StatusNotStarted, deniedReason+findings[own].Check+": "+findings[own].Summary
			denials = append(denials, findings[own])
		case r.Fault != nil:
			server.Status, server.Reason = sdk.StatusNotStarted, "not started, because a check of its config has failed"
		}
	}
	return denials, r.Fault
}

// blame returns the findings that withhold at this level. One that names no server, as Conftest's do, is laid to each server
// on which alone its check says the same. One that no server explains stays as it is.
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
		return alone.Findings
	}
	ofNoServer, explained := judgeOnly(nil), []Finding{}
	for i, server := range r.Inventory.Servers {
		for _, finding := range judgeOnly(r.Inventory.Servers[i : i+1]) {
			if finding.Server == "" && slices.ContainsFunc(unplaced, finding.saysTheSame) && !slices.ContainsFunc(ofNoServer, finding.saysTheSame) {
				finding.Server, explained = server.Name, append(explained, finding)
				blamed = append(blamed, finding)
			}
		}
	}
	return append(blamed, slices.DeleteFunc(unplaced, func(finding Finding) bool { return slices.ContainsFunc(explained, finding.saysTheSame) })...)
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
