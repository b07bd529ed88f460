package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Collect starts the servers that the policy lets start, and returns a source for each server.
// It returns those as well as the error if only a check has failed.
func (s *Setup) Collect(ctx context.Context) ([]engine.Source, error) {
	return s.collect(ctx, func(*discover.Server, *collect.Result) {})
}

// collect shows each live server's result to answered, which must not change it, as soon as there is one.
func (s *Setup) collect(ctx context.Context, answered func(*discover.Server, *collect.Result)) (sources []engine.Source, fault error) {
	if err := s.prepareLookup(); err != nil {
		return nil, err
	}
	o := s.options
	live := slices.DeleteFunc(slices.Clone(s.Servers), func(server *discover.Server) bool { return s.Saved[server].Source.Surface != nil })
	isStartable := func(server *discover.Server) bool { return server.Status == "" }
	for _, server := range live {
		// An entry that is broken still says so, and a package is fetched all the same.
		if o.Sources.NoConnect && server.Status != sdk.StatusFailed && !server.Config.SwitchedOff && server.Config.Target == "" {
			server.Status, server.Reason = sdk.StatusNotStarted, NoConnectReason
		}
	}
	if s.HasPacks() && slices.ContainsFunc(live, isStartable) {
		if s.denials, fault = s.admitAll(ctx); s.denials == nil {
			return nil, fault
		}
	}
	if err := s.lookUpDeclared(ctx, live); err != nil {
		return nil, err
	}
	line := s.out.Stderr
	if o.Quiet {
		line = progress.Discard()
	}
	tracker := progress.Track(line, len(live)-len(slices.DeleteFunc(slices.Clone(live), isStartable)), collect.SlowStart)
	results := collect.All(ctx, live, collect.Options{
		Timeout: o.Sources.Timeout, InheritEnv: o.Sources.InheritEnv, Version: version.String(),
		Log: s.out.Log, Progress: tracker, Plan: s.Plan,
		Vet:   s.Packages.Collector(map[bool]string{true: NoConnectReason}[o.Sources.NoConnect]),
		Keeps: s.Files(),
		Done: func(server *discover.Server, result *collect.Result) {
			adopt(server, result)
			answered(server, result)
		},
	})
	if tracker.Stop(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	sources = []engine.Source{}
	for _, server := range s.Servers {
		result := s.Saved[server]
		if result.Source.Surface == nil {
			result, results = results[0], results[1:]
		} else {
			adopt(server, &result)
		}
		sources, s.Collected = append(sources, result.Source), append(s.Collected, result)
	}
	s.lookUpFetched(ctx, sources)
	return sources, fault
}

// adopt gives a result the server's name in this setup, and has it mask the keys of the model providers too.
func adopt(server *discover.Server, result *collect.Result) {
	result.Source.Name, result.Source.Masker = server.Name, llm.WithKeys(result.Source.Masker)
}

// admitAll holds back each server that a third-party check denies on its config alone. The findings are nil if no check could run.
func (s *Setup) admitAll(ctx context.Context) ([]Finding, error) {
	return s.admit(ctx, s.Servers, s.Saved, func(check engine.Check) bool { return check.Pack != engine.BuiltInPack })
}

// Measure collects the servers, and returns a result that is not judged yet.
func (s *Setup) Measure(ctx context.Context) (*Result, error) {
	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	awaitHistory := s.startHistory(reading)
	early := startMeasuring(reading, s.Servers)
	sources, fault := s.collect(ctx, early.add)
	if sources == nil {
		return nil, fault
	}
	toolPhases := make([][][]string, len(sources))
	for i, collected := range s.Collected {
		if collected.Phases != nil {
			sources[i].Surface, toolPhases[i] = capture.Union(collected.Phases)
		}
	}
	r := &Result{
		Policy: s.Policy, Inventory: s.newInventory(early.finish(), sources), Fault: fault, SlowStarts: map[string]time.Duration{},
		Searched: s.Searched, Skipped: s.Skipped, NoConnect: s.options.Sources.NoConnect,
	}
	if s.Artifacts != nil {
		engine.AddArtifacts(r.Inventory, s.Artifacts)
	}
	for _, err := range s.Errors {
		place, _ := errors.AsType[*textfile.Error](err)
		place = cmp.Or(place, &textfile.Error{})
		fault := sdk.ConfigError{File: place.Path, Line: place.Line, Column: place.Column, Error: err.Error()}
		r.Inventory.ConfigErrors = append(r.Inventory.ConfigErrors, fault)
	}
	for _, entry := range s.Skipped {
		skipped := sdk.Skipped{Name: entry.Name, Client: entry.Client, File: entry.File, Line: entry.Line, Reason: entry.Reason}
		r.Inventory.Skipped = append(r.Inventory.Skipped, skipped)
	}
	measured := make([]loading.Server, len(sources))
	for i := range sources {
		server := &r.Inventory.Servers[i]
		for j := range min(len(server.Tools), len(toolPhases[i])) {
			server.Tools[j].Phases = toolPhases[i][j]
		}
		if server.Results = s.Collected[i].Results; s.Shapes[s.Servers[i]] != nil && server.Status == sdk.StatusOK {
			s.served[server.Name] = cost.MeasureServed(server, sources[i], *s.Shapes[s.Servers[i]]).Tools
		}
		declared := s.Servers[i]
		measured[i] = loading.Server{Server: *server, Uses: declared.Uses, NamedUses: declared.NamedUses, Surface: sources[i].Surface}
		if measured[i].MarkFiltered(); s.Collected[i].StartTime >= collect.SlowStart {
			r.SlowStarts[server.Name] = s.Collected[i].StartTime
		}
	}
	r.loaded, r.preferences = measured[:len(r.here().Servers)], s.preferences
	r.Clients = loading.ByClient(r.loaded, r.here().Artifacts, s.preferences)
	r.comparePins()
	history, err := awaitHistory()
	if err != nil {
		return nil, err
	}
	s.addUsage(r, history)
	return r, nil
}

func (s *Setup) preferences(client string) discover.Preferences {
	return s.Preferences(client, discover.Trust{Directory: s.trusted.Directory, Files: s.trusted.Files})
}

// Run measures and judges the setup. What is left to the caller is to apply the gates.
func (s *Setup) Run(ctx context.Context) (*Result, error) {
	if err := s.prepareLookup(); err != nil {
		return nil, err
	}
	// The checks compile while the servers start. If they cannot, the servers are stopped.
	measuring, stopMeasuring := context.WithCancel(ctx)
	defer stopMeasuring()
	var pricing cost.Pricing
	prepared := make(chan error)
	go func() {
		err := s.Load(ctx)
		if err == nil {
			pricing, err = s.options.Prices.Load(ctx, s.out)
		}
		if err != nil {
			stopMeasuring()
		}
		prepared <- err
	}()
	warmUp()
	r, err := s.Measure(measuring)
	if err = cmp.Or(<-prepared, err); err != nil {
		return nil, err
	}
	r.Pricing = pricing
	return r, s.finish(ctx, r)
}

// Replay judges an inventory that an earlier run has measured.
func (s *Setup) Replay(ctx context.Context, inventory *sdk.Inventory) (r *Result, err error) {
	r, s.hasPackages = &Result{Policy: s.Policy, Inventory: inventory}, slices.Contains(inventory.Facts, sdk.FactReleases)
	if r.Pricing, err = s.options.Prices.Load(ctx, s.out); cmp.Or(err, s.Load(ctx)) != nil {
		return nil, cmp.Or(err, s.loadErr)
	}
	r.comparePins()
	return r, s.finish(ctx, r)
}

// finish adds what only a model can tell, and then has the checks judge.
func (s *Setup) finish(ctx context.Context, r *Result) error {
	beforeStart := r.Fault
	if r.Fault = nil; r.Totals() != nil {
		if s.BeforeAsking != nil {
			if err := s.BeforeAsking(r.Inventory); err != nil {
				return err
			}
		}
		r.Fault = s.options.Model.AddFacts(ctx, r.Inventory, s.served)
	}
	err := r.judge(ctx, s.isInView)
	r.Fault = cmp.Or(r.Fault, beforeStart) // a check that failed before the start has most likely just failed again
	if r.keepDenials(s.denials); s.Pins != nil {
		r.markNew(s.Pins.Known())
	}
	return cmp.Or(err, r.placeInSource(ctx), r.advise(ctx))
}

// Reached says why a server was not measured, and returns the [Code] for that, or nil.
func Reached(server sdk.Server, out *console.Console) error {
	if server.Status == sdk.StatusOK {
		return nil
	}
	out.Fail(fmt.Errorf("%s: %s", server.Name, server.Error))
	return Unreachable
}
