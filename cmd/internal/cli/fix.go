package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type fixCommand struct {
	sources sourceFlags
	shape   shapeFlags
	costs   costFlags
	emit    emitFlags
	trial   trialFlags
	output  outputFlags
}

func newFix(console *console) *cobra.Command {
	var fix fixCommand
	command := &cobra.Command{
		Use:   "fix [COMMAND | URL]",
		Short: "Show and write a smaller tool list",
		Long: `Show what trimming saves on each tool, and write the result for the server's
author or for your client. Names, types and what is required stay, and every
call that was valid is still valid. The exit code is 3 if no server is reached.`,
		Example: `  mcp-checkup fix 'npx -y @modelcontextprotocol/server-filesystem /tmp'
  mcp-checkup fix --tools-json tools.json --emit lean --emit-pr-text pr.md
  mcp-checkup fix --config .mcp.json --server github --emit-proxy-config new.json`,
		RunE: func(command *cobra.Command, args []string) error {
			fix.trial.asks = fix.trial.queries != ""
			if err := fix.trial.refuseIdle(command, "--queries FILE"); err != nil {
				return err
			}
			return fix.run(command.Context(), console, args)
		},
	}
	fix.sources.add(command)
	fix.shape.add(command)
	fix.emit.add(command)
	fix.costs.add(command)
	fix.trial.add(command, "recommend the strongest level at which a model still gets the golden queries in `FILE` right")
	fix.output.add(command, "show every tool")
	return command
}

func (f *fixCommand) run(ctx context.Context, console *console, target []string) error {
	if f.sources.addTarget(target); !f.sources.areNamed() && !f.sources.areNarrowed() {
		return errors.New("name what to trim: a command, a URL, --config FILE, --tools-json FILE, --server NAME or --client NAME")
	}
	if err := f.trial.prepare(ctx, console, &f.costs, f.sources.timeout); err != nil {
		return err
	}
	setup, err := findSetup(ctx, console, &f.sources, nil, nil)
	if err != nil {
		return err
	}
	if len(setup.servers) == 0 {
		return fmt.Errorf("there is no server to trim%s; add one, or pick a disabled one with --server", f.sources.where())
	}
	result := &report.Fix{Level: string(f.shape.shape().Level), Turns: f.costs.turns}
	if result.Models, result.PriceSource, err = f.costs.load(ctx, console); err != nil {
		return err
	}
	if err := f.emit.checkTargets(setup); err != nil {
		return err
	}
	sources, err := setup.collectSources(ctx, console, false)
	if err != nil {
		return err
	}
	var measured []*discover.Server
	for i, server := range engine.NewInventory(sources, nil).Servers {
		if server.Status == sdk.StatusOK {
			measured = append(measured, setup.servers[i])
		} else {
			console.fail(fmt.Errorf("%s: %s", server.Name, server.Error))
		}
		result.Servers = append(result.Servers, trimmed(server, sources[i], setup.servers[i], f.shape.shape()))
	}
	if len(measured) == 0 {
		return cmp.Or(f.show(console, result, false), error(exitCode(exitUnreachable)))
	}
	warnOfUnknownTools(console, f.shape.shape(), sources)
	if f.trial.asks {
		if result.Trial, err = f.tryLevels(ctx, console, sources); result.Trial == nil || ctx.Err() != nil {
			return err
		}
	}
	if err := cmp.Or(f.show(console, result, true), err); err != nil {
		return err
	}
	return f.emit.write(console, result, setup, measured, f.shape.shape())
}

func (f *fixCommand) show(console *console, result *report.Fix, hasFigures bool) error {
	switch {
	case f.output.format() == formatJSON:
		return console.printJSON(result.JSON())
	case hasFigures:
		return console.print(result.Text(console.style(f.output.verbose)))
	}
	return nil
}

func trimmed(server sdk.Server, source engine.Source, configured *discover.Server, shape proxy.Shape) report.Trimmed {
	if server.Status != sdk.StatusOK {
		return report.Trimmed{Server: server}
	}
	served := measureServed(source, shape)
	noteServed(&server, served)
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
	named := *configured
	named.Name = server.Name // which is masked
	return report.Trimmed{Server: server, Served: served.Tools, Filters: named.FilterSettings(kept, hidden)}
}

func warnOfUnknownTools(console *console, shape proxy.Shape, sources []engine.Source) {
	var tools []sdk.RawJSON
	for _, source := range sources {
		if source.Surface != nil {
			tools = append(tools, source.Surface.Tools...)
		}
	}
	for _, name := range shape.Unmatched(tools) {
		console.notice("warning: there is no tool %s; check --allow-tools and --deny-tools", name)
	}
}
