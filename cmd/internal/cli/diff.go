package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleetdiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
)

func diffCommand(c *command) {
	c.Use, c.Short = "diff OLD NEW", "Compare two fleets, two baselines, or two runs of analyze"
	c.Long = `For two inventories, or two folders of them, show the new and changed servers,
packages, artifacts and findings, and who has them. Both sides are judged by one
policy, and the new one is held to the gates.

` + exitCodeHelp + `

For two baselines, show how servers, tools and tokens differ, and for two run
folders also the score and findings. These take no checks and no gates, and the
exit code is 0 whether or not they differ.`
	c.Example = `  mcp-checkup diff yesterday/ today/ --policy acme.tar.gz --fail-on-new
  mcp-checkup diff last-week.json .mcp-checkup-baseline.json --verbose`
	c.addTrust()
	c.addChecks()
	c.addGates()
	c.Flags().Lookup("fail-on-new").Usage = "exit 2 only on findings that a machine did not have"
	c.addReport("show all changes, before and after")
	c.runs(func(ctx context.Context, paths []string) error {
		switch {
		case len(paths) != 2:
			return errors.New("diff takes two baselines, two run folders, or two inventories or folders of them: mcp-checkup diff OLD NEW")
		case store.IsFolder(paths[0]) != store.IsFolder(paths[1]):
			return fmt.Errorf("only one of %s and %s is a folder; name two folders, or two files", paths[0], paths[1])
		case slices.ContainsFunc(paths, runfolder.Resembles):
			return c.diffRuns(paths[0], paths[1])
		case store.IsFolder(paths[0]) || slices.ContainsFunc(paths, fleet.IsInventory):
			return c.diffFleets(ctx, paths[0], paths[1])
		}
		return c.diffBaselines(paths[0], paths[1])
	})
}

func (c *command) diffFleets(ctx context.Context, oldPath, newPath string) error {
	before, beforeErr := fleetdiff.Open(oldPath)
	after, afterErr := fleetdiff.Open(newPath)
	if beforeErr == nil && !store.IsFolder(oldPath) {
		_, beforeErr = fleet.Read(oldPath)
	}
	if err := errors.Join(beforeErr, afterErr, c.output.Resolve(c.out)); err != nil {
		return err
	}
	c.JudgesExported = true
	policy, err := c.loadPolicy(ctx)
	if err != nil {
		return err
	}
	defer policy.Close()
	return c.conclude(c.output.WriteFleetDiff(ctx, c.out, policy, before, after))
}

// refuseFleetFlags rejects the flags of a fleet where two things are only compared and printed.
// A gate that did nothing would look like a pass.
func (c *command) refuseFleetFlags(what string, more ...string) error {
	if flag := c.given([]string{"Checks", "Gates"}); flag != "" {
		return fmt.Errorf("--%s goes only with inventories, as two %s are not judged again; leave it out", flag, what)
	}
	var isOnlyPrinted bool
	if c.format, isOnlyPrinted = c.output.OnlyPrinted(); !isOnlyPrinted {
		return fmt.Errorf("the diff of two %s is only printed; redirect it to write a file", what)
	}
	if offered := append([]string{report.Table, report.JSON}, more...); c.format != "" && !slices.Contains(offered, c.format) {
		return fmt.Errorf("the diff of two %s has no %s form; use %s", what, c.format, strings.Join(offered, " or "))
	}
	return nil
}

func (c *command) diffRuns(oldPath, newPath string) error {
	if err := c.refuseFleetFlags("run folders", "markdown"); err != nil {
		return err
	}
	diff, err := runfolder.Diff(oldPath, newPath)
	if err != nil {
		return err
	}
	if c.format == "markdown" {
		return c.out.Print(diff.Markdown())
	}
	return c.print(diff, diff.Text)
}

func (c *command) diffBaselines(oldPath, newPath string) error {
	before, beforeErr := baseline.Read(oldPath)
	after, afterErr := baseline.Read(newPath)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	if err := c.refuseFleetFlags("baselines"); c.format == "markdown" {
		return errors.New("two baselines have no Markdown form; use scan --baseline FILE --format markdown")
	} else if err != nil {
		return err
	}
	drift := baseline.Diff(before, after)
	text := func(style report.Style) string { return report.DiffText(drift, style) }
	return c.print(map[string]any{"schema_version": 1, "drift": drift}, text)
}
