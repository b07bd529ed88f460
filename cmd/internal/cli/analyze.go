package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/preflight"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func analyzeCommand(c *command) {
	c.Use, c.Short = "analyze [TARGET]", "Grade one server's tools, and rank what to fix"
	c.Long = `Score one server's surface from 0 to 100, show what cost each point, and rank
the fixes. No tool is called unless --capture or --call-manifest lists it.

` + targetHelp + `Exit codes: 0 passed, 1 below --min-score or over a budget, 2 findings at
--fail-on-severity, 3 the server cannot be reached, 4 the analysis itself
failed, or a gate is set and a part of the source is unknown. The [gates] of the
settings apply too.`
	c.Example = `  mcp-checkup analyze --stdio 'python server.py' --min-score 80
  mcp-checkup analyze src/ --output results.sarif -- node dist/index.js
  mcp-checkup analyze --tools-json tools.json --out runs/before
  mcp-checkup analyze tools.json --llm --queries golden.yaml --out runs/probe
  mcp-checkup analyze --phases phases.yaml --format markdown`
	analyzer, flags := c.addAnalyzer(), c.Flags()
	flags.BoolVar(&c.Model.Probes, "llm", false, "measure whether a model picks the right tool")
	c.addQueries("with the golden queries in `FILE` (default: made up from the tools)")
	c.addModel()
	var minScore *float64
	flags.Var(decimal("SCORE", "", 100, &minScore), "min-score", "exit 1 if the score is below this")
	c.addTotalGate()
	c.addSeverityGate()
	c.group("Gates")
	flags.Var(filePath(&analyzer.Out), "out", "save the run in the folder `DIR`")
	flags.Var(filePath(&analyzer.Runs), "runs-dir", "save it in a folder below `DIR`, named by server and fingerprint")
	c.addReport("show every finding and tool")
	c.runs(func(ctx context.Context, target []string) error {
		if analyzer.Out != "" && analyzer.Runs != "" {
			return errors.New("--out and --runs-dir both name the run's folder; leave one of them out")
		}
		if err := cmp.Or(c.refuseIdle("--llm"), c.output.Resolve(c.out)); err != nil {
			return err
		}
		result, err := c.analyze(ctx, analyzer, target)
		if err != nil {
			return err
		}
		result.ApplyScoreGate(minScore)
		return c.conclude(result.Verdict, analyzer.Write(c.out, &c.output, result))
	})
}

func consolidateCommand(c *command) {
	c.Use, c.Short = "consolidate [TARGET]", "Print the overlaps and merges that analyze finds, as JSON"
	c.Consolidates = true
	analyzer := c.addAnalyzer()
	c.runs(func(ctx context.Context, target []string) error {
		result, err := c.analyze(ctx, analyzer, target)
		if err != nil {
			return err
		}
		if result.ApplyNoGate(); result.Grade != nil {
			err = c.out.PrintJSON(analyzer.Analysis(result).ConsolidationJSON())
		}
		return c.conclude(result.Verdict, err)
	})
}

func (c *command) addAnalyzer() *runfolder.Analyzer {
	analyzer, flags := &runfolder.Analyzer{}, c.Flags()
	flags.Var(filePath(&c.Sources.Phases), "phases", "read the dumps of the phases that `FILE` lists")
	flags.Var(filePath(&c.Sources.Run), "run", "judge the run in the folder `DIR` again, offline")
	c.addSources()
	flags.Var(filePath(&c.Sources.CallManifest), "call-manifest", "make the calls that `FILE` lists, and measure their results")
	c.addCapture()
	c.addChecks()
	c.addPrices()
	flags.BoolVar(&c.Prices.Refresh, "refresh-prices", false, "mcp-xray's spelling")
	_ = flags.MarkHidden("refresh-prices")
	c.addTokenBackend()
	return analyzer
}

func (c *command) analyze(ctx context.Context, analyzer *runfolder.Analyzer, target []string) (*checkup.Result, error) {
	if err := c.addTargets(target, input.Takes{Runs: true}); err != nil {
		return nil, err
	}
	analyzer.Replayed = c.Sources.Run
	if flag := c.given(measuringGroups, "run", "timeout", "trust-project"); flag != "" && analyzer.Replayed != "" {
		return nil, fmt.Errorf("--%s does not go with a run folder, whose server was measured before; leave one of them out", flag)
	}
	return analyzer.Analyze(ctx, &c.Options, c.out)
}

func reportCommand(c *command) {
	c.Use, c.Short = "report RUN", "Show a saved analysis again"
	c.Long = "Show the report of a run folder as it was judged then, whatever today's\nsettings."
	c.Example = "  mcp-checkup report runs/before --verbose\n  mcp-checkup report --run runs/before --out report.md"
	c.Args = cobra.MaximumNArgs(1)
	var folder, file string
	c.Flags().Var(filePath(&folder), "run", "the same as RUN, a folder `DIR`")
	c.Flags().Var(filePath(&file), "out", "write all of it to `FILE`, by default as Markdown")
	c.addReport("show every finding and tool")
	c.runs(func(_ context.Context, args []string) error {
		if folder = cmp.Or(append(args, folder)...); folder == "" {
			return errors.New("name the folder that analyze --out has written")
		}
		run, err := runfolder.Read(folder)
		if err != nil {
			return err
		}
		if output := &c.output; file != "" {
			output.JSON = output.JSON || output.Formats == nil && report.FormatOf(file) == report.JSON
			if output.Formats == nil && !output.JSON {
				return store.Write(file, run.Markdown(), 0o644)
			}
			output.Files, output.Verbose = append(output.Files, file), true
		}
		if err := c.output.Resolve(c.out); err != nil {
			return err
		}
		return c.output.Write(c.out, run.Views())
	})
}

func scorecardCommand(c *command) {
	c.Use, c.Short = "scorecard [LAYER] TARGET", "Judge a server from its source or its package"
	c.Long = `Read a Python file or folder, a manifest or a dump, and grade it as analyze
does. The layers footprint, scoping, security and name each get a band. Nothing
runs, but for a package (npm:NAME, pypi:NAME, git+URL, a .mcpb bundle or a
server.json), which is fetched and started only in the sandbox. A folder in any
language beside a dump gives the findings their lines.

Exit codes: 0 GREEN or YELLOW, 1 ORANGE, 2 RED, 3 a package could not be run,
4 no tools were found or a check failed or could not run. The [gates] of the
settings apply too, whatever the band: 1 over a budget, 2 findings at
fail_on_severity, 4 a part of the source is unknown.`
	c.Example = `  mcp-checkup scorecard src/
  mcp-checkup scorecard security server.py --json
  mcp-checkup scorecard name my-new-server`
	var layers []string
	c.addChoice("layer", "LAYER", "judge only this layer (repeats)", grade.Layers, func(layer string) { layers = append(layers, layer) })
	c.addOSV()
	c.addPackageFlags()
	c.addChecks()
	c.addReport("show every finding and tool")
	c.runs(func(ctx context.Context, args []string) error {
		// In mcp-scorecard's forms a layer or "scan" comes first, and a name does not have to be a path.
		isName := len(args) == 2 && args[0] == grade.Name
		if len(args) == 2 && slices.Contains(grade.Layers, args[0]) {
			layers, args = append(layers, args[0]), args[1:]
		} else if len(args) == 2 && args[0] == "scan" {
			args = args[1:]
		}
		if len(args) != 1 && (len(args) != 2 || store.IsFolder(args[0]) == store.IsFolder(args[1])) || args[0] == "" {
			return errors.New("name one Python file, folder, manifest or package: " +
				"mcp-checkup scorecard [footprint | scoping | security | name] PATH")
		}
		// A proposed name may well be that of a folder here.
		info, err := os.Stat(args[0])
		if isName && (err != nil || info.IsDir() && info.Name() == args[0] && args[0] != "." && args[0] != "..") {
			c.Sources.Given, c.SkipsPins = []engine.Source{source.Named(args[0])}, true
		} else if err := c.addTargets(args, input.Takes{OnlyCode: true}); err != nil {
			return err
		}
		isPicked := func(layer string) bool { return layers == nil || slices.Contains(layers, layer) }
		return c.scorecard(ctx, lists.Filter(grade.Layers, isPicked))
	})
}

func (c *command) scorecard(ctx context.Context, layers []string) error {
	c.Quiet = !c.Sources.HasPackages()
	if err := c.output.Resolve(c.out); err != nil {
		return err
	}
	c.Grades = true
	result, err := c.run(checkup.FindOne(ctx, &c.Options, c.out, "judge"))
	if err != nil {
		return err
	}
	if server := result.Inventory.Servers[0]; server.Error != "" && c.Sources.HasPackages() {
		// There is no card without tools, but there may be findings on its release and its conduct.
		result.ApplyBandGate(layers)
		return c.conclude(result.Verdict, c.output.Write(c.out, report.Weigh(result)))
	} else if server.Error != "" {
		return fmt.Errorf("%s: %s", server.Config.File, server.Error)
	}
	result.AddGrade()
	result.ApplyBandGate(layers)
	report.WarnOfWaivers(c.out, result)
	return c.conclude(result.Verdict, c.output.Write(c.out, report.Scorecard(result, layers)))
}

func mcpCommand(c *command) {
	c.Use, c.Short = "mcp", "Offer scorecard to an assistant, as an MCP server"
	c.Long = "Serve the five preflight tools on stdio. They read only below the roots, apply\n" +
		"the built-in rules and your settings, and start no command."
	c.Example = "  claude mcp add preflight -- mcp-checkup mcp --root ~/projects"
	c.Args = cobra.NoArgs
	folders := c.Flags().StringArray("root", nil, "let the tools read below `DIR` (repeats; default this directory)")
	c.addTrust()
	c.addPacks()
	c.runs(func(ctx context.Context, _ []string) (err error) {
		server := &preflight.Server{Identity: serve.Identity()}
		if server.Roots, err = preflight.NewRoots(*folders); err != nil {
			return err
		}
		c.NeverAsks, c.Grades = true, true
		if server.Policy, err = checkup.Open(ctx, &c.Options, c.out); err != nil {
			return err
		}
		defer server.Policy.Close()
		return clientside.Stdio(ctx, os.Stdin, os.Stdout, "", server.Open)
	})
}
