package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func newDump(console *console) *cobra.Command {
	var sources sourceFlags
	var file string
	command := &cobra.Command{
		Use:     "dump [COMMAND | URL]",
		Short:   "Save all that one server advertises",
		Long:    "Save a server's tools, prompts, resources and instructions as it lists them, with\nsecrets masked. The exit code is 3 if it cannot be reached.",
		Example: "  mcp-checkup dump --stdio 'node server.js' --out tools.json",
		RunE: func(command *cobra.Command, args []string) error {
			name, server, err := collectOne(command.Context(), console, &sources, args)
			if err != nil {
				return err
			}
			content, err := runfolder.Dump(name, server, server.Source.Surface)
			switch {
			case err != nil:
				return err
			case file == "":
				return console.print(string(content))
			}
			if err = store.Write(file, content, 0o644); err == nil {
				console.notice("%d tool(s) saved in %s", len(server.Source.Surface.Tools), file)
			}
			return err
		},
	}
	sources.add(command)
	command.Flags().Var(filePath(&file), "out", "write it to `FILE`, and not to stdout")
	group(command, "Output")
	return command
}

func newCapturePhases(console *console) *cobra.Command {
	var sources sourceFlags
	var folder string
	command := &cobra.Command{
		Use:     "capture-phases [COMMAND | URL]",
		Short:   "Save each phase of a server that swaps its tools",
		Long:    "Lead a server through its phases on one connection, and save a dump of each.\nOnly the calls in the --capture file are made.",
		Example: "  mcp-checkup capture-phases --stdio 'node server.js' --capture capture.yaml --out-dir phases",
		RunE: func(command *cobra.Command, args []string) error {
			if sources.capture == "" || folder == "" {
				return errors.New("name the calls with --capture FILE, and the folder for the dumps with --out-dir DIR")
			}
			name, server, err := collectOne(command.Context(), console, &sources, args)
			if err != nil {
				return err
			}
			files, err := runfolder.Dumps(name, server)
			if err == nil {
				err = runfolder.WriteFiles(folder, files)
			}
			if err == nil {
				console.notice("%d phase(s) saved. Grade them with: mcp-checkup analyze --phases %s", len(server.Phases), filepath.Join(folder, runfolder.PhasesFile))
			}
			return err
		},
	}
	sources.add(command)
	sources.addCapture(command)
	command.Flags().Var(filePath(&folder), "out-dir", "write the dumps and "+runfolder.PhasesFile+" into `DIR`")
	group(command, "Output")
	return command
}

// collectOne names a typed server as it names itself, since its command may be no more than "node".
func collectOne(ctx context.Context, console *console, sources *sourceFlags, target []string) (name string, server collect.Result, err error) {
	sources.addTargetOrDump(target)
	setup, err := findOne(ctx, console, "save", sources, nil)
	if err != nil {
		return "", server, err
	}
	collected, err := setup.collectSources(ctx, console, false)
	if err != nil {
		return "", server, err
	}
	server, measured := setup.collected[0], engine.NewInventory(collected, nil).Servers[0]
	for _, warning := range measured.Warnings {
		console.notice("warning: %s", warning)
	}
	if name = server.Identity().Name; name == "" || measured.Config.File != "" {
		name = measured.Name
	}
	return name, server, ifUnreachable(console, measured)
}
