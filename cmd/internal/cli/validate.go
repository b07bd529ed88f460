package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type validateCommand struct {
	before, after string
	trial         trialFlags
	costs         costFlags
	output        outputFlags
	timeout       time.Duration
}

// trialFlags are those of a comparison on golden queries.
type trialFlags struct {
	modelFlags
	margin *float64
}

func (t *trialFlags) add(command *cobra.Command, usage string) {
	t.addQueries(command, usage)
	command.Flags().Var(decimal("SHARE", "0.05", 1, &t.margin), "margin", "the loss of accuracy that is put up with")
	t.modelFlags.add(command)
}

func (t *trialFlags) allowedLoss() float64 { return *cmp.Or(t.margin, new(0.05)) }

// compare holds each further server against the first.
func (t *trialFlags) compare(ctx context.Context, console *console, servers []sdk.Server) ([]probe.Comparison, error) {
	var surfaces []*probe.Surface
	for _, server := range servers {
		surfaces = append(surfaces, probe.NewSurface(server.Tools, server.Instructions))
	}
	defer t.noteSpent(console)
	return probe.Compare(ctx, t.chooser, surfaces, t.golden.Queries, t.samples)
}

func newValidate(console *console) *cobra.Command {
	var validate validateCommand
	command := &cobra.Command{
		Use:   "validate --before FILE --after FILE --queries FILE",
		Short: "Accept or reject a rewritten tool list",
		Long: `Compare two surfaces on their tokens, and on how often a model picks the right
tool for your queries. The model only chooses; no tool is run.

Exit codes: 0 accept, 1 inconclusive, 2 reject, 4 the comparison itself failed.`,
		Example: "  mcp-checkup validate --before old.json --after new.json --queries golden.yaml",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return validate.run(command, console) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(filePath(&validate.before), "before", "the dump or run folder as it was")
	flags.Var(filePath(&validate.after), "after", "the dump or run folder as it is rewritten")
	group(command, "Which surfaces")
	validate.trial.addTokenBackend(command)
	flags.Var(duration(&validate.timeout, "SECONDS", ""), "timeout", "time for each call (default 120, and 15 for a count)")
	validate.trial.add(command, "ask the golden queries in `FILE`; without it only tokens are compared")
	validate.costs.add(command)
	validate.output.add(command, "show every query that got worse")
	return command
}

func readSurface(path string) (sdk.Server, error) {
	if store.IsFolder(path) {
		run, err := runfolder.Read(path)
		if err != nil {
			return sdk.Server{}, err
		}
		run.Inventory.Servers[0].Exact = nil
		return run.Inventory.Servers[0], nil
	}
	dump, err := engine.ReadDump(path)
	if err != nil {
		return sdk.Server{}, err
	}
	dump.Masker = llm.WithKeys(nil)
	server := engine.NewInventory([]engine.Source{dump}, nil).Servers[0]
	if len(server.Tools) == 0 {
		return server, fmt.Errorf("%s: %s; name a dump with tools", path, cmp.Or(server.Error, "it lists no tools"))
	}
	return server, nil
}

func (v *validateCommand) run(command *cobra.Command, console *console) error {
	if v.before == "" || v.after == "" {
		return errors.New("name both surfaces, with --before FILE and --after FILE")
	}
	ctx, trial := command.Context(), &v.trial
	before, beforeErr := readSurface(v.before)
	after, afterErr := readSurface(v.after)
	trial.asks = trial.queries != ""
	if err := cmp.Or(errors.Join(beforeErr, afterErr), trial.refuseIdle(command, "--queries FILE"), trial.prepare(ctx, console, &v.costs, v.timeout)); err != nil {
		return err
	}
	if trial.asks {
		if err := trial.golden.Check(slices.Concat(before.Tools, after.Tools)); err != nil {
			return err
		}
	}
	for _, path := range []string{v.before, v.after} {
		if store.IsFolder(path) && trial.answers != nil {
			if err := trial.answers.Read(filepath.Join(path, runfolder.AnswersFile)); err != nil {
				return err
			}
		}
	}
	both := &sdk.Inventory{Servers: []sdk.Server{before, after}}
	if err := cmp.Or(trial.followAnswers(), trial.count(ctx, both, nil)); err != nil {
		return err
	}
	result, err := report.NewValidation(both.Servers[0], both.Servers[1])
	if err != nil {
		return err
	}
	if trial.asks {
		var comparisons []probe.Comparison
		comparisons, err = trial.compare(ctx, console, both.Servers)
		result.Model, result.Accuracy = trial.chooser.Model, &comparisons[0]
	}
	result.Judge(trial.allowedLoss(), err)
	if err := cmp.Or(context.Cause(ctx), v.output.show(console, result), err); err != nil {
		return err
	}
	return map[string]error{probe.Inconclusive: exitCode(exitOverBudget), probe.Reject: exitCode(exitFindings)}[result.Verdict]
}
