package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

const targetHelp = `A target is a URL, a command line (quoted, or after --), a file (a dump, config,
manifest or Python source), a folder, or a package: npm:NAME[@VERSION],
pypi:NAME[==VERSION], git+URL[#REF], a .mcpb bundle or a server.json. A package
is started only in a sandbox, and a file of data is never executed.

`

const exitCodeHelp = `Exit codes: 0 passed, 1 over a budget, 2 findings at --fail-on-severity,
3 a server could not be measured, 4 a config or a check could not be used.`

func scanCommand(c *command) {
	c.Use, c.Short = "scan [TARGET...]", "Find what your agents load, weigh it and check it"
	c.Long = `Find the servers, skills, instruction files, hooks and permissions of Claude
Code, Codex, Cursor and your other clients, and report their cost and faults.
No tool is called. A target, or a source that a flag names, replaces the search.
Nothing in a folder is run.

` + targetHelp + exitCodeHelp
	c.Example = `  mcp-checkup scan --client cursor --model claude-opus-5
  mcp-checkup scan npm:some-server --osv --fail-on-severity high
  mcp-checkup scan ./downloaded-plugin --fail-on-severity high
  mcp-checkup scan --config .mcp.json --policy ./policy --fail-on-severity high
  mcp-checkup scan --tools-json tools.json --fail-over-total 20000 --json
  mcp-checkup scan --output report.html --output results.sarif
  mcp-checkup scan --write-baseline --user            # pin all that you use
  mcp-checkup scan --write-baseline --server github   # accept its change`
	flags := c.Flags()
	flags.StringArrayVar(&c.Sources.Inventories, "inventory", nil, "judge the exported inventories in the file or folder `PATH` (repeats)")
	c.addSources()
	flags.StringArrayVar(&c.Artifacts, "artifact", nil, "only the skill, hook or other artifact `NAME` (repeats)")
	c.addWholeSetup()
	c.addUsage()
	c.addChecks()
	c.addAuthorChecks()
	c.addPrices()
	c.addPrecise()
	flags.BoolVar(&c.Model.Reviews, "llm", false, "have a model judge each text for poisoning")
	c.addModel()
	c.addBaseline()
	flags.Var(filePath(&c.WriteBaseline), "write-baseline",
		"pin what was measured in `PATH` (default "+baseline.DefaultPath+"); with --server or --artifact, re-pin only that one")
	flags.Lookup("write-baseline").NoOptDefVal = checkup.DefaultBaseline
	flags.BoolVar(&c.PinsForUser, "user", false, "with --write-baseline: pin for you, in every directory")
	c.group(groupBaseline)
	c.addGates()
	c.addReport("show all actions, servers and findings, not one screen")
	flags.BoolVar(&c.Quiet, "quiet", false, "print no report, only why a gate failed")
	c.group("Output")
	c.runs(func(ctx context.Context, targets []string) error {
		c.output.Quiet = c.Quiet
		err := c.addTargets(targets, input.Takes{Several: true, Inventories: true})
		if err := cmp.Or(err, c.refuseIdle("--llm or --precise"), c.output.Resolve(c.out)); err != nil {
			return err
		}
		if len(c.Sources.Inventories) > 0 {
			return c.scanFleet(ctx, c.Sources.Inventories)
		}
		return c.scan(ctx)
	})
}

func (c *command) scan(ctx context.Context) error {
	c.output.SaveRoom(c.out)
	if pins, _ := c.BaselineTarget(); pins != "" {
		pins, _ = filepath.Abs(pins)
		if err := c.output.CheckFiles(map[string]string{pins: "the baseline"}); err != nil {
			return err
		}
	}
	c.Advises, c.Sources.SeeksArtifacts = true, len(c.Sources.Servers) == 0 || c.Artifacts != nil
	setup, err := checkup.Find(ctx, &c.Options, c.out)
	if err != nil {
		return err
	}
	defer setup.Close()
	result, err := setup.Run(ctx)
	if err != nil {
		return err
	}
	// The gates come after the pins, which can make a finding known.
	result.Fault = errors.Join(result.Fault, result.WritePins())
	result.ApplyGates()
	return c.conclude(result.Verdict, c.output.WriteScan(c.out, result, advice.Plan(ctx, setup, result)))
}

// run runs the setup that a search for servers has returned, unless the search failed.
func (c *command) run(setup *checkup.Setup, err error) (*checkup.Result, error) {
	if err != nil {
		return nil, err
	}
	defer setup.Close()
	return setup.Run(c.Context())
}

func (c *command) scanFleet(ctx context.Context, inventories []string) error {
	if c.Gates.CountsOnlyNew() {
		return errors.New("--fail-on-new needs the earlier inventories too; run mcp-checkup diff OLD NEW --fail-on-new")
	}
	policy, files, err := c.openFleet(ctx, inventories)
	if err != nil {
		return err
	}
	defer policy.Close()
	if policy.Settings.Gates(c.Gates)[0].CountsOnlyNew() {
		c.out.Warn("fail_on_new is set, and every finding is new without the earlier inventories; compare with mcp-checkup diff OLD NEW")
	}
	return c.conclude(c.output.WriteFleet(ctx, c.out, policy, files))
}

// openFleet leaves it to the caller to close the policy, unless there is an error.
func (c *command) openFleet(ctx context.Context, inventories []string) (policy *checkup.Policy, files []string, err error) {
	flag := c.given(measuringGroups, "inventory", "trust-project")
	for _, other := range []string{"llm", "precise"} {
		if c.Flags().Changed(other) {
			flag = other
		}
	}
	switch {
	case flag != "":
		err = fmt.Errorf("--%s does not go with --inventory, whose servers were measured elsewhere; leave one of them out", flag)
	case c.Sources.AreNamed():
		err = errors.New("an inventory's servers were measured elsewhere, so it goes with no other kind of target; " +
			"scan that in a run of its own")
	default:
		files, err = fleet.Files(inventories)
	}
	if c.JudgesExported = true; err == nil {
		policy, err = c.loadPolicy(ctx)
	}
	return policy, files, err
}

// loadPolicy is for a command that measures nothing. The caller must close the policy, unless there is an error.
func (c *command) loadPolicy(ctx context.Context) (*checkup.Policy, error) {
	c.SkipsPins = true
	policy, err := checkup.Open(ctx, &c.Options, c.out)
	if err != nil {
		return nil, err
	}
	if err = policy.Load(ctx); err != nil {
		policy.Close()
	}
	return policy, err
}

func weighCommand(c *command) {
	c.Use, c.Short = "weigh [TARGET]", "Show what each tool of one server costs"
	c.Long = "Show what each tool of one server costs, and the findings on that server.\n\n" +
		targetHelp + "The exit code is 3 if it cannot be reached."
	c.Example = `  mcp-checkup weigh 'npx -y @modelcontextprotocol/server-filesystem /tmp'
  mcp-checkup weigh -- uvx mcp-server-time --local-timezone UTC
  mcp-checkup weigh https://example.com/mcp --header "Authorization: Bearer $T"
  mcp-checkup weigh --config .mcp.json --server github --json`
	c.addSources()
	c.addChecks()
	c.addPrices()
	c.addPrecise()
	c.addModel()
	c.addReport("show every finding, with its reason and place")
	c.runs(func(ctx context.Context, target []string) error {
		if err := cmp.Or(c.refuseIdle("--precise"), c.output.Resolve(c.out)); err != nil {
			return err
		}
		if err := c.addTargets(target, input.Takes{}); err != nil {
			return err
		}
		result, err := c.run(checkup.FindOne(ctx, &c.Options, c.out, "weigh"))
		if err != nil {
			return err
		}
		result.ApplyNoGate()
		return c.conclude(result.Verdict, c.output.Write(c.out, report.Weigh(result)))
	})
}

func inventoryCommand(c *command) {
	c.Use, c.Short = "inventory [TARGET...]", "Print the document that checks see as input"
	c.Long = "Print the JSON document that checks see as input. Secrets in it are masked.\nThe exit code is 3 if no server can be reached."
	c.Example = `  mcp-checkup inventory --label team=payments > inventory.json
  mcp-checkup inventory --config .mcp.json | jq '.servers[].tools[].name'`
	c.addSources()
	c.addWholeSetup()
	c.addUsage()
	c.addPacks()
	c.addBaseline()
	withDesign := c.Flags().Bool("design", false, "add the facts that the checks for authors need")
	c.runs(func(ctx context.Context, targets []string) error {
		if err := c.addTargets(targets, input.Takes{Several: true}); err != nil {
			return err
		}
		c.Sources.SeeksArtifacts = len(c.Sources.Servers) == 0
		setup, err := checkup.Find(ctx, &c.Options, c.out)
		if err != nil {
			return err
		}
		defer setup.Close()
		result, err := setup.Measure(ctx)
		if err != nil {
			return err
		}
		if *withDesign {
			engine.AddDesign(result.Inventory)
		}
		result.ApplyNoGate()
		report.NoteWhatIsMissing(c.out, result)
		return c.conclude(result.Verdict, c.out.PrintJSON(result.Inventory))
	})
}
