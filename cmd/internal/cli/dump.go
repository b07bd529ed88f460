package cli

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func dumpCommand(c *command) {
	c.Use, c.Short = "dump [TARGET]", "Save all that one server advertises"
	c.Long = "Save a server's tools, prompts, resources and instructions as it lists them,\nwith secrets masked. " +
		"The exit code is 3 if it cannot be reached."
	c.Example = "  mcp-checkup dump --stdio 'node server.js' --out tools.json"
	var file string
	c.addSources()
	c.addPacks()
	c.Flags().Var(filePath(&file), "out", "write it to `FILE`, and not to stdout")
	c.group("Output")
	c.runs(func(ctx context.Context, target []string) error {
		name, server, err := c.collectOne(ctx, target)
		if err != nil {
			return err
		}
		content, err := runfolder.Dump(name, server, server.Source.Surface)
		switch {
		case err != nil:
			return err
		case file == "":
			return c.out.Print(string(content))
		}
		if err = store.Write(file, content, 0o644); err == nil {
			c.out.Notice("%d tool(s) saved in %s", len(server.Source.Surface.Tools), file)
		}
		return err
	})
}

func capturePhasesCommand(c *command) {
	c.Use, c.Short = "capture-phases [TARGET]", "Save each phase of a server that swaps its tools"
	c.Long = "Lead a server through its phases on one connection, and save a dump of each.\nOnly the calls in the --capture file are made."
	c.Example = "  mcp-checkup capture-phases 'node server.js' --capture calls.yaml --out-dir out"
	var folder string
	c.addSources()
	c.addCapture()
	c.addPacks()
	c.Flags().Var(filePath(&folder), "out-dir", "write the dumps and "+runfolder.PhasesFile+" into `DIR`")
	c.group("Output")
	c.runs(func(ctx context.Context, target []string) error {
		if c.Sources.Capture == "" || folder == "" {
			return errors.New("name the calls with --capture FILE, and the folder for the dumps with --out-dir DIR")
		}
		name, server, err := c.collectOne(ctx, target)
		if err != nil {
			return err
		}
		files, err := runfolder.Dumps(name, server)
		if err == nil {
			err = runfolder.WriteFiles(folder, files)
		}
		if err == nil {
			phases := filepath.Join(folder, runfolder.PhasesFile)
			c.out.Notice("%d phase(s) saved. Grade them with: mcp-checkup analyze --phases %s", len(server.Phases), phases)
		}
		return err
	})
}

// collectOne collects one server.
// A server from the command line gets the name that it gives itself, because its command may be just "node".
func (c *command) collectOne(ctx context.Context, target []string) (name string, server collect.Result, err error) {
	c.SkipsPins = true
	if err := c.addTargets(target, input.Takes{}); err != nil {
		return "", server, err
	}
	setup, err := checkup.FindOne(ctx, &c.Options, c.out, "save")
	if err != nil {
		return "", server, err
	}
	defer setup.Close()
	sources, err := setup.Collect(ctx)
	if err != nil {
		return "", server, err
	}
	server, measured := setup.Collected[0], engine.NewInventory(sources, nil).Servers[0]
	c.out.Warn(measured.Warnings...)
	if name = server.Identity().Name; name == "" || measured.Config.File != "" {
		name = measured.Name
	}
	return name, server, checkup.Reached(measured, c.out)
}
