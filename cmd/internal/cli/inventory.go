package cli

import (
	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

func newInventory(console *console) *cobra.Command {
	var sources sourceFlags
	var pins pinFlags
	var withDesign bool
	command := &cobra.Command{
		Use:   "inventory",
		Short: "Print the document that checks see as input",
		Long:  "Print the JSON document that checks see as input. Secrets in it are masked.\nThe exit code is 3 if no server can be reached.",
		Example: `  mcp-checkup inventory --label team=payments > inventory.json
  mcp-checkup inventory --config .mcp.json | jq '.servers[].tools[].name'`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			setup, err := findSetup(command.Context(), console, &sources, &pins, nil)
			if err != nil {
				return err
			}
			result, err := setup.measure(command.Context(), console, false)
			if err != nil {
				return err
			}
			if withDesign {
				engine.AddDesign(result.Inventory)
			}
			noteConfigErrors(console, result)
			if len(result.Inventory.Servers) == 0 {
				noteNoServers(console, result)
			}
			if err := console.printJSON(result.Inventory); err != nil {
				return err
			}
			return verdictOf(console, new(gateFlags).failures(result))
		},
	}
	sources.add(command)
	sources.addNoConnect(command)
	pins.addRead(command)
	command.Flags().BoolVar(&withDesign, "design", false, "add the facts that the checks for authors need")
	return command
}
