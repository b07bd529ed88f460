package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
)

func fixCommand(c *command) {
	c.Use, c.Short = "fix [TARGET]", "Make your setup smaller and safer, or trim a server's tools"
	c.Long = `With --apply, carry out a scan's actions: show the edits to your clients' files,
ask, make them, and scan again. --undo takes them back.

Otherwise show what trimming saves on each tool, and write the result for the
server's author or for your client. Names, types and what is required stay, and
every valid call stays valid. The exit code is 3 if no server is reached.`
	c.Example = `  mcp-checkup fix --apply
  mcp-checkup fix --undo
  mcp-checkup fix --apply --action 'hide:*' --yes
  mcp-checkup fix 'npx -y @modelcontextprotocol/server-filesystem /tmp'
  mcp-checkup fix --tools-json tools.json --emit lean --emit-pr-text pr.md
  mcp-checkup fix .mcp.json --server github --emit-proxy-config new.json`
	var shape trim.Shape
	var files advice.Files
	applying := c.addApplying()
	c.addSources()
	c.addPacks()
	c.addShape(&shape)
	c.Flags().Var(filePath(&files.Folder), "emit", "write each trimmed schema, and TOOLS.md, into `DIR`")
	c.Flags().Var(filePath(&files.Proposal), "emit-pr-text", "write the text of a pull request for the server's author")
	c.Flags().Var(filePath(&files.Config), "emit-proxy-config", "write a copy of the config that starts the server behind the proxy")
	c.group(groupFiles)
	c.addPrices()
	margin := c.addTrial("recommend the strongest level at which a model still gets the golden queries in `FILE` right")
	c.addPrinting("show every tool")
	c.runs(func(ctx context.Context, target []string) error {
		if c.given([]string{groupApplying}) != "" {
			return c.applyOrUndo(ctx, applying, target)
		}
		c.Model.Probes, c.SkipsPins = c.Model.Queries != "", true
		if err := c.refuseIdle("--queries FILE"); err != nil {
			return err
		}
		if err := c.addTargets(target, input.Takes{}); err != nil {
			return err
		}
		fix, err := advice.Trim(ctx, &c.Options, c.out, shape, files, **margin)
		if fix == nil {
			return err
		}
		shown := &report.Fix{Fix: fix}
		if err = cmp.Or(c.print(shown.JSON(), shown.Text), err); err != nil {
			return err
		}
		return shown.Emit(c.out, files)
	})
}

// addTrial adds the flags of a comparison on golden queries, and returns where its margin will be.
func (c *command) addTrial(usage string) **float64 {
	margin := new(advice.DefaultMargin)
	c.addQueries(usage)
	c.Flags().Var(decimal("SHARE", fmt.Sprint(*margin), 1, &margin), "margin", "the loss of accuracy that is put up with")
	c.addModel()
	return &margin
}

func validateCommand(c *command) {
	c.Use, c.Short = "validate --before FILE --after FILE --queries FILE", "Accept or reject a rewritten tool list"
	c.Long = `Compare two surfaces on their tokens, and on how often a model picks the right
tool for your queries. The model only chooses; no tool is run.

Exit codes: 0 accept, 1 inconclusive, 2 reject, 4 the comparison itself failed.`
	c.Example = "  mcp-checkup validate --before old.json --after new.json --queries golden.yaml"
	c.Args = cobra.NoArgs
	var beforePath, afterPath string
	c.Flags().Var(filePath(&beforePath), "before", "the dump or run folder as it was")
	c.Flags().Var(filePath(&afterPath), "after", "the dump or run folder as it is rewritten")
	c.group("Which surfaces")
	c.addTokenBackend()
	c.Flags().Var(duration(&c.Sources.Timeout, "SECONDS", ""), "timeout", "time for each call (default 120, and 15 for a count)")
	margin := c.addTrial("ask the golden queries in `FILE`; without it only tokens are compared")
	c.addPrices()
	c.addPrinting("show every query that got worse")
	c.runs(func(ctx context.Context, _ []string) error {
		if c.Model.Probes = c.Model.Queries != ""; beforePath == "" || afterPath == "" {
			return errors.New("name both surfaces, with --before FILE and --after FILE")
		}
		if err := cmp.Or(c.refuseIdle("--queries FILE"), c.PrepareModel(ctx, c.out)); err != nil {
			return err
		}
		before, beforeErr := runfolder.ReadSurface(beforePath, &c.Model)
		after, afterErr := runfolder.ReadSurface(afterPath, &c.Model)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return err
		}
		result, err := advice.Validate(ctx, before, after, &c.Model, **margin)
		if result == nil || ctx.Err() != nil {
			return err
		}
		return cmp.Or(c.print(result, report.Validation(result).Text), err, result.Code())
	})
}
