package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
)

func newReport(console *console) *cobra.Command {
	var folder, file string
	var output reportFlags
	command := &cobra.Command{
		Use:     "report RUN",
		Short:   "Show a saved analysis again",
		Long:    "Show the report of a run folder as it was judged then, whatever today's settings.",
		Example: "  mcp-checkup report runs/before --verbose\n  mcp-checkup report --run runs/before --out report.md",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if folder = cmp.Or(append(args, folder)...); folder == "" {
				return errors.New("name the folder that analyze --out has written")
			}
			run, err := runfolder.Read(folder)
			if err != nil {
				return err
			}
			if file != "" && output.formats == nil && !output.json && formatOf(file) != formatJSON {
				return store.Write(file, run.Markdown(), 0o644)
			}
			if file != "" {
				output.files, output.verbose = append(output.files, file), true
			}
			if output.formats == nil && formatOf(file) == formatJSON {
				output.json = true
			}
			if err := output.resolve(console); err != nil {
				return err
			}
			return output.write(console, analysisDocument(run))
		},
	}
	command.Flags().Var(filePath(&folder), "run", "the same as RUN, a folder `DIR`")
	command.Flags().Var(filePath(&file), "out", "write all of it to `FILE`, by default as Markdown")
	output.add(command, "show every finding and tool")
	return command
}
