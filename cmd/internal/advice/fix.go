// Package advice works out what would make a setup better, and writes the files for that.
package advice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Fix is what trimming saves.
type Fix struct {
	Level   string
	Servers []Trimmed
	// Clients are those that were discovered, and load a server that was measured.
	Clients []ClientLoads
	// Pricing has no models if no costs were asked for.
	cost.Pricing
	// Trial is nil unless a model was asked.
	Trial *LevelTrial

	// file is the config of the first server. unwrapped lists the measured servers that are not yet behind a proxy.
	file      string
	unwrapped []wrappable
}

// wrappable is a server with the shape in which it is to be served.
type wrappable struct {
	*discover.Server
	shape trim.Shape
}

// Trimmed is a server whose served tokens are set, unless it was not measured.
type Trimmed struct {
	sdk.Server
	// Served holds the trimmed definitions of the tools that are not hidden.
	Served  []sdk.Tool
	Filters []discover.FilterSetting
	// HasClient is true if the server counts towards what some client loads.
	HasClient bool
}

// Files names the files that a fix writes. Each may be "".
type Files struct{ Folder, Proposal, Config string }

// Trim measures the servers as they are and as they would be in this shape.
// It returns the fix together with the error if servers cannot be reached, or if only calls to a model have failed.
func Trim(
	ctx context.Context, options *checkup.Options, out *console.Console, shape trim.Shape, files Files, margin float64,
) (*Fix, error) {
	if !options.Sources.AreNamed() && !options.Sources.AreNarrowed() {
		return nil, errors.New("name what to trim: a command, a URL, --config FILE, --tools-json FILE, --server NAME or --client NAME.\n" +
			"To carry out the actions of a scan, run mcp-checkup fix --apply")
	}
	setup, err := checkup.Find(ctx, options, out)
	if err != nil {
		return nil, err
	}
	defer setup.Close()
	if setup.LeaveOutSwitchedOff(); len(setup.Servers) == 0 {
		return nil, fmt.Errorf("there is no server to trim%s; add one, or pick a disabled one with --server", options.Sources.Where())
	}
	fix := &Fix{Level: string(shape.Level), file: setup.Servers[0].Config.File}
	fix.Pricing, err = options.Prices.Load(ctx, out)
	if err = cmp.Or(err, files.check(setup)); err != nil {
		return nil, err
	}
	sources, err := setup.Collect(ctx)
	if err != nil {
		return nil, err
	}
	var tools []sdk.RawJSON
	var names []string
	var loaded loads
	err = checkup.Unreachable
	for i, server := range engine.NewInventory(sources, nil).Servers {
		if checkup.Reached(server, out) != nil {
			fix.Servers = append(fix.Servers, Trimmed{Server: server})
			continue
		}
		own := shapeOf(i, sources, shape)
		if shape.Allow != nil && own.Allow == nil {
			out.Notice("--allow-tools names no tool of %s, so it does not apply there", server.Name)
		}
		fix.Servers, err = append(fix.Servers, trimmed(server, sources[i], *setup.Servers[i], own)), nil
		loaded.add(fix.Servers[i], sources[i], setup.Servers[i].Uses, setup.Shapes[setup.Servers[i]])
		tools = append(tools, sources[i].Surface.Tools...)
		for _, tool := range server.Tools {
			names = append(names, tool.Name)
		}
		if setup.Shapes[setup.Servers[i]] == nil {
			fix.unwrapped = append(fix.unwrapped, wrappable{setup.Servers[i], own})
		}
	}
	if err != nil {
		return fix, err
	}
	fix.Clients = loaded.byClient()
	for _, name := range shape.Unmatched(tools) {
		hint := ""
		if closest := nearest.Closest(name, names); closest != "" {
			hint = " (the nearest is " + closest + ")"
		}
		out.Warn("there is no tool " + name + hint + "; check --allow-tools and --deny-tools")
	}
	if options.Model.Asks() {
		if fix.Trial, err = tryLevels(ctx, sources, shape, &options.Model, margin); fix.Trial == nil || ctx.Err() != nil {
			return nil, err
		}
	}
	return fix, err
}

// shapeOf narrows the shape to the tool names that concern one of several servers.
func shapeOf(i int, sources []engine.Source, shape trim.Shape) trim.Shape {
	if len(sources) == 1 {
		return shape
	}
	return shape.Concerning(sources[i].Surface.Tools)
}

func trimmed(server sdk.Server, source engine.Source, configured discover.Server, shape trim.Shape) Trimmed {
	served := cost.MeasureServed(&server, source, shape)
	var kept, hidden []string
	for _, tool := range server.Tools {
		if tool.ServedTokens == nil {
			hidden = append(hidden, tool.Name)
		} else {
			kept = append(kept, tool.Name)
		}
	}
	if hidden == nil {
		kept, hidden = []string{"TOOL_TO_KEEP"}, []string{"TOOL_TO_HIDE"}
	}
	configured.Name = server.Name // which is masked
	hasClient := slices.ContainsFunc(configured.Uses, func(use discover.Use) bool { return use.Subagent == "" })
	return Trimmed{Server: server, Served: served.Tools, Filters: configured.FilterSettings(kept, hidden), HasClient: hasClient}
}

// check finds what would fail or be lost, before any server is started.
func (f Files) check(s *checkup.Setup) error {
	for _, server := range s.Servers {
		for _, target := range []string{f.Proposal, f.Config} {
			if store.IsSame(server.Config.File, target) {
				return fmt.Errorf("%s is the file that is read, and is never changed in place; name another", target)
			}
		}
		switch {
		case f.Config == "":
		case s.Saved[server].Source.Surface != nil:
			return fmt.Errorf("--emit-proxy-config: %s is a dump, which cannot be started; "+
				"name its command, URL or config", server.Config.File)
		case server.Config.Target != "":
			return fmt.Errorf("--emit-proxy-config: %s is a package, which starts only in the sandbox; "+
				"name its command or config", server.Name)
		case server.Gateway != "":
			return fmt.Errorf("%s is behind a gateway already; "+
				"set the level in %s, or pick other servers with --server", server.Name, server.Config.File)
		case server.Config.File != s.Servers[0].Config.File:
			return errors.New("--emit-proxy-config copies one file, and these servers come from several; name one with --config")
		case s.Shapes[server] != nil && len(s.Servers) == 1:
			return fmt.Errorf("%s is behind the proxy already; change the flags in its entry", server.Name)
		}
	}
	if f.Config != "" && filepath.Clean(f.Config) == filepath.Clean(f.Proposal) {
		return errors.New("--emit-pr-text and --emit-proxy-config name one file; name two")
	}
	return nil
}
