package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/gateway"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// guardFlags hold a proxy to the policy of a scan.
type guardFlags struct {
	checks   checkFlags
	pins     pinFlags
	trust    trustFlag
	severity sdk.Severity
	labels   []string
}

func (g *guardFlags) add(command *cobra.Command) {
	addChoice(command, "block-severity", "LEVEL", "withhold what has a finding at or above this level (default high)", []string{"low", "medium", "high"},
		func(level string) { g.severity = sdk.Severity(level) })
	g.trust.add(command)
	command.Flags().StringArrayVar(&g.labels, "label", nil, "put `KEY=value` into the inventory (repeats)")
	g.checks.add(command)
	g.pins.addRead(command)
}

// livePolicy is the checks, settings and pins that a proxy holds its servers to. It is nil if none was asked for.
type livePolicy struct {
	setup    *setup
	checks   *loadedChecks
	baseline string // the one that a flag names
	labels   map[string]string
	severity sdk.Severity
	// mutex guards the waivers, which note their use.
	mutex sync.Mutex
}

func (g *guardFlags) load(ctx context.Context, console *console, command *cobra.Command) (*livePolicy, error) {
	// Each of these would do nothing unless the checks run.
	if !slices.ContainsFunc([]string{"policy", "baseline", "block-severity", "settings", "only-check", "verification-key"}, command.Flags().Changed) {
		return nil, nil
	}
	p := &livePolicy{setup: &setup{sources: &sourceFlags{}}, baseline: g.pins.read, severity: cmp.Or(g.severity, sdk.High)}
	projectBaseline, projectSettings := g.pins.findDefault(), g.checks.findProjectSettings()
	g.trust.neverAsk = true // stdin belongs to the client
	decision, err := g.trust.decide(ctx, console, nil, projectBaseline, projectSettings)
	if err == nil {
		err = g.checks.readSettings(console, projectSettings, decision)
	}
	if err == nil {
		err = p.setup.readPins(console, &g.pins, projectBaseline, decision)
	}
	if err == nil {
		p.labels, err = pairs("label", g.labels, "=")
	}
	if err == nil {
		p.checks, err = g.checks.load(ctx, console)
	}
	if err != nil {
		return nil, err
	}
	if err := p.checks.Err(); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *livePolicy) close() {
	if p != nil {
		p.checks.Close()
	}
}

func (p *livePolicy) listPolicy(upstream *collect.Upstream, timeout time.Duration) (*proxy.Policy, error) {
	if p == nil {
		return nil, nil
	}
	if p.baseline != "" {
		if err := checkIsPinned(p.baseline, p.setup.pins.Project, upstream.Source(nil)); err != nil {
			return nil, err
		}
	}
	return &proxy.Policy{Judge: (&listJudge{livePolicy: p, upstream: upstream}).judge, Timeout: timeout}, nil
}

// callJudge returns nil if no check judges calls.
func (p *livePolicy) callJudge() gateway.CallJudge {
	if p == nil || !slices.ContainsFunc(p.checks.Checks(), func(check engine.Check) bool { return check.JudgesCalls() && !check.Disabled }) {
		return nil
	}
	return func(ctx context.Context, server sdk.Server, call sdk.Call) ([]sdk.Finding, error) {
		result := &report.Report{Inventory: &sdk.Inventory{
			Version: sdk.InventoryVersion, Labels: p.labels, Facts: []string{sdk.FactCall}, Servers: []sdk.Server{server}, Call: &call,
		}}
		var err error
		if result.Result, err = p.checks.Evaluate(ctx, result.Inventory); err != nil {
			return nil, err
		}
		for i, finding := range result.Findings {
			// A waiver can then name the call's server and tool, although the check did not.
			result.Findings[i].Server, result.Findings[i].Tool = call.Server, call.Tool
			if p.checks.policy.ReportOnly[finding.Check] {
				result.Findings[i].Severity = sdk.Low
			}
		}
		p.mutex.Lock()
		defer p.mutex.Unlock()
		findings, _ := p.checks.policy.Settings.Waive(result.Findings, result.Inventory)
		return findings, nil
	}
}

// checkIsPinned keeps a wrong name from turning the baseline off unnoticed.
func checkIsPinned(path string, file *baseline.File, source engine.Source) error {
	if len(file.Match([]sdk.Server{{Name: source.Name, Config: source.Config}})) > 0 {
		return nil
	}
	return fmt.Errorf("%s pins no server %q; pin it with scan --write-baseline, or pass --name with one of: %s",
		path, source.Name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(file.Servers)), ", "), "(none)"))
}
