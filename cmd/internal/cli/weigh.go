package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type weighCommand struct {
	sources sourceFlags
	checks  checkFlags
	costs   costFlags
	model   modelFlags
	output  reportFlags
}

func newWeigh(console *console) *cobra.Command {
	var weigh weighCommand
	command := &cobra.Command{
		Use:   "weigh [COMMAND | URL]",
		Short: "Show what each tool of one server costs",
		Long:  "Show what each tool of one server costs, and the findings on that server.\nThe exit code is 3 if it cannot be reached.",
		Example: `  mcp-checkup weigh 'npx -y @modelcontextprotocol/server-filesystem /tmp'
  mcp-checkup weigh -- uvx mcp-server-time --local-timezone UTC
  mcp-checkup weigh https://example.com/mcp --header "Authorization: Bearer $T"
  mcp-checkup weigh --config .mcp.json --server github --json`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(weigh.model.refuseIdle(command, "--precise"), weigh.output.resolve(console)); err != nil {
				return err
			}
			return weigh.run(command.Context(), console, args)
		},
	}
	weigh.sources.add(command)
	weigh.checks.add(command)
	weigh.costs.add(command)
	weigh.model.addPrecise(command)
	weigh.model.add(command)
	weigh.output.add(command, "show every finding, with its reason and place")
	return command
}

func (w *weighCommand) run(ctx context.Context, console *console, target []string) error {
	w.sources.addTarget(target)
	if err := w.model.prepare(ctx, console, &w.costs, w.sources.timeout); err != nil {
		return err
	}
	setup, err := findOne(ctx, console, "weigh", &w.sources, &w.checks)
	if err != nil {
		return err
	}
	setup.ask = func(ctx context.Context, inventory *sdk.Inventory) error {
		return w.model.count(ctx, inventory, setup.served)
	}
	result, checkErr := setup.checkup(ctx, console, &w.costs, false)
	if result == nil {
		return checkErr
	}
	verdict := ifUnreachable(console, result.Inventory.Servers[0])
	err = w.output.write(console, document{command: "weigh", text: result.WeighText, json: result.WeighJSON, shared: result.SharedWeigh, inputs: result.Inputs(), fault: checkErr})
	return cmp.Or(err, checkErr, verdict)
}
