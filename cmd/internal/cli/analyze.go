package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

type analyzeCommand struct {
	sources sourceFlags
	checks  checkFlags
	costs   costFlags
	model   modelFlags
	gate    gateFlags
	output  reportFlags

	replayed, out, runs string
	minScore            *float64
}

func newAnalyze(console *console) *cobra.Command {
	var analyze analyzeCommand
	command := &cobra.Command{
		Use:   "analyze [COMMAND | URL | DUMP.json | RUN]",
		Short: "Grade one server's tools, and rank what to fix",
		Long: `Score one server's surface from 0 to 100, show what cost each point, and rank
the fixes. No tool is called unless --capture or --call-manifest lists it.

Exit codes: 0 passed, 1 below --min-score, 2 findings at --fail-on-severity,
3 the server cannot be reached, 4 the analysis itself failed.`,
		Example: `  mcp-checkup analyze --stdio 'python server.py' --min-score 80
  mcp-checkup analyze --tools-json tools.json --out runs/before
  mcp-checkup analyze tools.json --llm --queries golden.yaml --out runs/probe
  mcp-checkup analyze --phases phases.yaml --format markdown`,
		RunE: func(command *cobra.Command, args []string) error { return analyze.run(command, console, args) },
	}
	analyze.addSources(command)
	flags := command.Flags()
	flags.BoolVar(&analyze.model.asks, "llm", false, "measure whether a model picks the right tool")
	analyze.model.addQueries(command, "with the golden queries in `FILE` (default: made up from the tools)")
	analyze.model.add(command)
	flags.Var(decimal("SCORE", "", 100, &analyze.minScore), "min-score", "exit 1 if the score is below this")
	analyze.gate.addSeverity(command)
	group(command, "Gates")
	flags.Var(filePath(&analyze.out), "out", "save the run in the folder `DIR`")
	flags.Var(filePath(&analyze.runs), "runs-dir", "save it in a folder below `DIR`, named by server and fingerprint")
	analyze.output.add(command, "show every finding and tool")
	return command
}

func newConsolidate(console *console) *cobra.Command {
	var analyze analyzeCommand
	command := &cobra.Command{
		Use:   "consolidate [COMMAND | URL | DUMP.json | RUN]",
		Short: "Print the overlaps and merges that analyze finds, as JSON",
		RunE: func(command *cobra.Command, args []string) error {
			run, err := analyze.analyze(command, console, args)
			if run == nil {
				return err
			}
			return cmp.Or(console.printJSON(run.analysis.ConsolidationJSON()), err)
		},
	}
	analyze.addSources(command)
	return command
}

func (a *analyzeCommand) addSources(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(filePath(&a.sources.phases), "phases", "read the dumps of the phases that `FILE` lists")
	flags.Var(filePath(&a.replayed), "run", "judge the run in the folder `DIR` again, offline")
	a.sources.add(command)
	a.sources.addCapture(command)
	flags.Var(filePath(&a.sources.callManifest), "call-manifest", "make the calls that `FILE` lists, and measure their results")
	group(command, groupCollecting)
	a.checks.add(command)
	a.costs.add(command)
	flags.BoolVar(&a.costs.refresh, "refresh-prices", false, "mcp-xray's spelling")
	_ = flags.MarkHidden("refresh-prices")
	a.model.addTokenBackend(command)
	a.checks.view = isAnalyzed
}

// isAnalyzed leaves out the scorecard's own checks, and W01 to W05, which those with a dimension would repeat.
func isAnalyzed(check engine.Check) bool {
	return check.Dimension != "" || check.Pack != engine.BuiltInPack || !isAuthorCheck(check) && !strings.HasPrefix(check.ID, "W")
}

func (a *analyzeCommand) run(command *cobra.Command, console *console, target []string) error {
	if a.out != "" && a.runs != "" {
		return errors.New("--out and --runs-dir both name the run's folder; leave one of them out")
	}
	if err := cmp.Or(a.model.refuseIdle(command, "--llm"), a.output.resolve(console)); err != nil {
		return err
	}
	run, checkErr := a.analyze(command, console, target)
	if run == nil {
		return checkErr
	}
	shown := analysisDocument(runfolder.Run{Analysis: run.analysis, Inventory: run.result.Inventory})
	shown.inputs, shown.fault, shown.gates = append(run.result.Inputs(), a.model.queries), checkErr, a.gates(run)
	if err := errors.Join(a.output.write(console, shown), checkErr, run.save(console, checkErr == nil)); err != nil {
		return err
	}
	return verdictOf(console, shown.gates)
}

func analysisDocument(run runfolder.Run) document {
	return document{
		command: "analyze", text: run.Analysis.Text, json: func() any { return run.Analysis },
		shared: func() *formats.Report { return run.Analysis.Shared(run.Inventory) },
	}
}

// gates puts the score before the findings, and after a failure of the checkup itself.
func (a *analyzeCommand) gates(run *analysisRun) []gateFailure {
	failures, score := a.gate.failures(run.result), run.analysis.Grade.Score
	if a.minScore == nil || score != nil && *score >= *a.minScore || len(failures) > 0 && failures[0].code == exitFailure {
		return failures
	}
	message := "score gate: nothing could be graded"
	if score != nil {
		message = fmt.Sprintf("score gate: %.1f is below %v", *score, *a.minScore)
	}
	return append([]gateFailure{{exitOverBudget, message}}, failures...)
}
