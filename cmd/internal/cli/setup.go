package cli

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// setup is all that is known before a server is started. Every fault in a named file has shown by then.
type setup struct {
	sources *sourceFlags
	checks  *checkFlags
	configs *discover.Configs
	servers []*discover.Server
	skipped []discover.Skipped
	saved   map[*discover.Server]collect.Result
	plan    capture.Plan
	// collected has an element for each server, once they are collected.
	collected []collect.Result
	// proxied holds what our own proxy serves of each server that stands behind it.
	proxied map[*discover.Server]*proxy.Shape
	// served holds those tools, by the index of their server.
	served map[int][]sdk.Tool
	// ask adds what only a model can tell, before the checks run. It may be nil.
	ask    func(context.Context, *sdk.Inventory) error
	labels map[string]string

	pins      baseline.Pins
	baselines []string
}

// findSetup is the first stage of the pipeline. pins and checks are nil for a command that has none.
func findSetup(ctx context.Context, console *console, sources *sourceFlags, pins *pinFlags, checks *checkFlags) (*setup, error) {
	s := &setup{sources: sources, checks: checks, served: map[int][]sdk.Tool{}}
	var err error
	if s.labels, err = pairs("label", sources.labels, "="); err != nil {
		return nil, err
	}
	if s.configs, err = sources.readConfigs(); err != nil {
		return nil, err
	}
	typed, err := sources.typedServers()
	if err != nil {
		return nil, err
	}
	var standIns []*discover.Server
	if standIns, s.saved, err = sources.readSaved(); err != nil {
		return nil, err
	}
	if s.plan, err = sources.readPlan(); err != nil {
		return nil, err
	}

	var files []trust.File
	for _, file := range s.configs.ProjectFiles() {
		files = append(files, trust.File(file))
	}
	projectBaseline, projectSettings := pins.findDefault(), checks.findProjectSettings()
	sources.trust.neverAsk = sources.noConnect
	decision, err := sources.trust.decide(ctx, console, files, projectBaseline, projectSettings)
	if err != nil {
		return nil, err
	}
	if err := checks.readSettings(console, projectSettings, decision); err != nil {
		return nil, err
	}
	if err := s.readPins(console, pins, projectBaseline, decision); err != nil {
		return nil, err
	}

	configured, skipped := s.configs.Resolve(discover.Trust{Directory: decision.Directory, Files: decision.Files}, sources.servers)
	if len(sources.servers) == 0 {
		s.skipped = skipped
	}
	s.servers, err = sources.selectServers(discover.Merge(slices.Concat(configured, typed, standIns)), skipped)
	s.proxied = map[*discover.Server]*proxy.Shape{}
	for _, server := range s.servers {
		s.proxied[server] = seeThrough(server)
	}
	return s, err
}

// collectSources returns a source for each server.
func (s *setup) collectSources(ctx context.Context, console *console, quiet bool) (sources []engine.Source, err error) {
	live := slices.DeleteFunc(slices.Clone(s.servers), func(server *discover.Server) bool { return s.saved[server].Source.Surface != nil })
	if s.sources.noConnect {
		holdBack(live)
	}
	results := s.collect(ctx, console, live, quiet)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	for _, server := range s.servers {
		result := s.saved[server]
		if result.Source.Surface == nil {
			result, results = results[0], results[1:]
		}
		result.Source.Name, result.Source.Masker = server.Name, llm.WithKeys(result.Source.Masker)
		sources, s.collected = append(sources, result.Source), append(s.collected, result)
	}
	return sources, nil
}

// measure collects the servers, and returns a report that has no verdict yet.
func (s *setup) measure(ctx context.Context, console *console, quiet bool) (*report.Report, error) {
	sources, err := s.collectSources(ctx, console, quiet)
	if err != nil {
		return nil, err
	}
	spareMemory(sources)
	toolPhases := make([][][]string, len(sources))
	for i, collected := range s.collected {
		if collected.Phases != nil {
			sources[i].Surface, toolPhases[i] = capture.Union(collected.Phases)
		}
	}
	result := &report.Report{
		Inventory: engine.NewInventory(sources, s.labels), Baselines: s.baselines, SlowStarts: map[string]time.Duration{},
		Searched: s.configs.Searched, ConfigErrors: s.configs.Errors, Skipped: s.skipped, NoConnect: s.sources.noConnect,
	}
	var measured []loading.Server
	for i := range result.Inventory.Servers {
		server := &result.Inventory.Servers[i]
		for j := range min(len(server.Tools), len(toolPhases[i])) {
			server.Tools[j].Phases = toolPhases[i][j]
		}
		server.Results = s.collected[i].Results
		if shape := s.proxied[s.servers[i]]; shape != nil && server.Status == sdk.StatusOK {
			served := measureServed(sources[i], *shape)
			noteServed(server, served)
			s.served[i] = served.Tools
		}
		measured = append(measured, loading.Server{Server: *server, Uses: s.servers[i].Uses, Surface: sources[i].Surface})
		measured[i].MarkFiltered()
		if took := s.collected[i].StartTime; took >= collect.SlowStart {
			result.SlowStarts[server.Name] = took
		}
	}
	result.Clients = loading.ByClient(measured)
	if len(s.baselines) > 0 {
		result.Drift, result.Known = s.pins.Compare(result.Inventory), s.pins.Known()
	}
	return result, nil
}

// holdBack keeps every server from being started. An entry that is broken still says so.
func holdBack(servers []*discover.Server) {
	for _, server := range servers {
		if server.Status != sdk.StatusFailed {
			server.Status, server.Reason = sdk.StatusNotStarted, "not started, because of --no-connect"
		}
	}
}

func (s *setup) collect(ctx context.Context, console *console, servers []*discover.Server, quiet bool) []collect.Result {
	startable := 0
	for _, server := range servers {
		if server.Status == "" {
			startable++
		}
	}
	line := console.stderr
	if quiet {
		line = progress.Discard()
	}
	tracker := progress.Track(line, startable, collect.SlowStart)
	defer tracker.Stop()
	return collect.All(ctx, servers, collect.Options{
		Timeout: s.sources.timeout, InheritEnv: s.sources.inheritEnv, Version: version.String(), Log: console.log, Progress: tracker, Plan: s.plan,
	})
}
