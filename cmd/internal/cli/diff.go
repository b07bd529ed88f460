package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
)

func newDiff(console *console) *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Compare two baselines, or two runs of analyze",
		Long:    "Show how servers, tools and tokens differ between two baselines, and also the\nscore and findings between two run folders. The exit code is 0 whether or not they differ.",
		Example: "  mcp-checkup diff last-week.json .mcp-checkup-baseline.json --verbose",
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) != 2 {
				return errors.New("diff takes two baselines or two run folders: mcp-checkup diff OLD NEW")
			}
			if store.IsFolder(paths[0]) || store.IsFolder(paths[1]) {
				return diffRuns(console, paths, output)
			}
			before, beforeErr := baseline.Read(paths[0])
			after, afterErr := baseline.Read(paths[1])
			if err := errors.Join(beforeErr, afterErr); err != nil {
				return err
			}
			drift := baseline.Diff(before, after)
			if output.format() == formatJSON {
				return console.printJSON(map[string]any{"schema_version": 1, "drift": drift})
			}
			return console.print(report.DiffText(drift, console.style(output.verbose)))
		},
	}
	output.add(command, "show each changed field, before and after")
	return command
}

func diffRuns(console *console, paths []string, output outputFlags) error {
	if !store.IsFolder(paths[0]) || !store.IsFolder(paths[1]) {
		return fmt.Errorf("only one of %s and %s is a folder; name two run folders, or two baselines", paths[0], paths[1])
	}
	before, beforeErr := runfolder.Read(paths[0])
	after, afterErr := runfolder.Read(paths[1])
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	pins := func(run runfolder.Run) *baseline.File {
		return &baseline.File{Servers: map[string]baseline.Server{after.Analysis.Server.Name: baseline.Pin(run.Inventory.Servers[0])}}
	}
	return output.show(console, report.DiffRuns(before.Analysis, after.Analysis, baseline.Diff(pins(before), pins(after))))
}
