// Package report shows the result of a checkup. Every format is drawn from one [Report].
package report

import (
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Report is all that a checkup found.
type Report struct {
	Inventory *sdk.Inventory
	engine.Result
	Policy
	Waived  []checkup.Finding
	Verdict checkup.Verdict
	// Known holds the fingerprints of the baseline's findings. It is nil without a baseline.
	Known map[string]bool
	// Costs is nil if nothing was measured, or no costs were asked for.
	Costs       []cost.Cost
	PriceSource string
	// Baselines are the files that Drift is against.
	Baselines    []string
	Drift        []baseline.Drift
	Searched     []string
	ConfigErrors []sdk.ConfigError
	Skipped      []discover.Skipped
	// Clients says what each discovered client loads.
	Clients []loading.Client
	// NoConnect is true if no server was to be started or contacted.
	NoConnect bool
	// SlowStarts holds the start time of each server that was slow, by its name.
	SlowStarts map[string]time.Duration

	where map[string]*occurrences // of each finding of a fleet, by its fingerprint
}

// Served returns the servers as they are paid for. Checks and pins go by the inventory's.
func (r *Report) Served() []sdk.Server {
	servers := make([]sdk.Server, len(r.Inventory.Servers))
	for i, server := range r.Inventory.Servers {
		servers[i] = cost.Served(server)
	}
	return servers
}

// Totals sums the tools of the servers that were measured. It is nil if none was.
func (r *Report) Totals() *sdk.Tokens {
	var totals *sdk.Tokens
	for _, server := range r.Served() {
		switch {
		case server.Tokens != nil && totals == nil:
			totals = new(*server.Tokens)
		case server.Tokens != nil:
			*totals = totals.Plus(*server.Tokens)
		}
	}
	return totals
}

// Unmeasured counts the servers whose tools are not known.
func (r *Report) Unmeasured() int {
	count := 0
	for _, server := range r.Inventory.Servers {
		if server.Status != sdk.StatusOK {
			count++
		}
	}
	return count
}

// overhead returns the Anthropic tool-use prompt that goes with the headline figure.
func (r *Report) overhead() int {
	for _, row := range r.Costs {
		if row.Provider == "anthropic" && !row.Exact {
			return row.Overhead
		}
	}
	if totals := r.Totals(); totals != nil {
		return cost.UsualOverhead(*totals)
	}
	return 0
}

// original returns nil unless the server stands behind our proxy.
func (r *Report) original(server sdk.Server) *sdk.Server {
	if server.ServedTokens == nil {
		return nil
	}
	return &r.Inventory.Servers[slices.IndexFunc(r.Inventory.Servers, func(other sdk.Server) bool { return other.Name == server.Name })]
}

func (r *Report) warnings(server sdk.Server) (warnings []string) {
	if took, slow := r.SlowStarts[server.Name]; slow {
		warnings = []string{"slow start: it took " + took.Round(time.Second/10).String() + " to answer"}
	}
	return slices.Concat(warnings, server.Warnings, modelNotes(server))
}

// Of returns the report on a result.
func Of(result *checkup.Result) *Report {
	r := &Report{
		Inventory: result.Inventory, Policy: PolicyOf(result.Policy), Waived: result.Waived, Verdict: result.Verdict, Baselines: result.Pins.Paths(),
		Drift: result.Drift, Searched: result.Searched, ConfigErrors: result.Inventory.ConfigErrors, Skipped: result.Skipped, Clients: result.Clients,
		NoConnect: result.NoConnect, SlowStarts: result.SlowStarts,
	}
	r.Outcomes = result.Outcomes
	for _, finding := range slices.Concat(result.Findings, result.Waived) {
		if finding.Waiver == nil {
			r.Findings = append(r.Findings, finding.Finding)
		}
		if finding.New != nil && r.Known == nil {
			r.Known = map[string]bool{}
		}
		if finding.New != nil {
			r.Known[finding.Fingerprint] = !*finding.New
		}
	}
	if r.Price(result.Pricing.Models, result.Pricing.Turns); r.Costs != nil {
		r.PriceSource = result.Pricing.Source
	}
	return r
}

// PolicyOf returns what a loaded policy judges by.
func PolicyOf(policy *checkup.Policy) Policy {
	return Policy{Packs: policy.Packs, Settings: &policy.Settings, Waivers: policy.Waivers(), ReportOnly: policy.ReportOnly}
}
