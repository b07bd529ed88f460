package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type scanCommand struct {
	sources sourceFlags
	checks  checkFlags
	costs   costFlags
	model   modelFlags
	pins    pinFlags
	gate    gateFlags
	output  reportFlags

	inventories []string
}

func newScan(console *console) *cobra.Command {
	var scan scanCommand
	command := &cobra.Command{
		Use:   "scan",
		Short: "Find your MCP servers, weigh them and check them",
		Long: `Find the servers of Claude Code, Codex, Cursor, VS Code and your other clients,
list what they advertise, and report its cost and its faults. No tool is called.
A source that a flag names replaces the search.

` + exitCodeHelp,
		Example: `  mcp-checkup scan --client cursor --model claude-opus-5
  mcp-checkup scan --config .mcp.json --policy ./policy --fail-on-severity high
  mcp-checkup scan --tools-json tools.json --fail-over-total 20000 --json
  mcp-checkup scan --output report.html --output results.sarif
  mcp-checkup scan --write-baseline --user            pin all that you use today
  mcp-checkup scan --write-baseline --server github   accept one server's change`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := cmp.Or(scan.model.refuseIdle(command, "--llm or --precise"), scan.output.resolve(console)); err != nil {
				return err
			}
			if len(scan.inventories) > 0 {
				return scan.runFleet(command.Context(), console, command)
			}
			return scan.run(command.Context(), console)
		},
	}
	command.Flags().StringArrayVar(&scan.inventories, "inventory", nil, "judge the exported inventories in the file or folder `PATH` (repeats)")
	scan.sources.add(command)
	scan.sources.addNoConnect(command)
	scan.checks.add(command)
	scan.checks.addAuthorChecks(command)
	scan.costs.add(command)
	scan.model.addPrecise(command)
	command.Flags().BoolVar(&scan.model.asks, "llm", false, "have a model judge each text for poisoning")
	scan.model.add(command)
	scan.pins.addRead(command)
	scan.pins.addWrite(command)
	scan.gate.add(command)
	scan.output.add(command, "show every finding, with its reason and place")
	command.Flags().BoolVar(&scan.output.quiet, "quiet", false, "print no report, only why a gate failed")
	group(command, "Output")
	return command
}

func (s *scanCommand) run(ctx context.Context, console *console) error {
	if pins, _ := s.pins.target(); pins != "" {
		pins, _ = filepath.Abs(pins)
		if err := s.output.checkFiles(map[string]string{pins: "the baseline"}); err != nil {
			return err
		}
	}
	s.checks.hasReview = s.model.asks
	if err := s.model.prepare(ctx, console, &s.costs, s.sources.timeout); err != nil {
		return err
	}
	setup, err := findSetup(ctx, console, &s.sources, &s.pins, &s.checks)
	if err != nil {
		return err
	}
	setup.ask = func(ctx context.Context, inventory *sdk.Inventory) error {
		return errors.Join(s.model.count(ctx, inventory, setup.served), s.model.review(ctx, console, inventory))
	}
	result, checkErr := setup.checkup(ctx, console, &s.costs, s.output.quiet)
	if result == nil {
		return checkErr
	}
	shown := document{command: "scan", text: result.ScanText, json: result.ScanJSON, shared: result.SharedScan, inputs: result.Inputs(), fault: checkErr}
	err = s.show(console, result, shown)
	// With nothing found, the wrong directory is likelier than the wish to drop every pin.
	if err == nil && checkErr == nil && len(result.Inventory.Servers) > 0 {
		shown.fault = s.pins.writePins(console, &s.sources, result)
	}
	// The gates come after the pins, which can make a finding known.
	shown.gates = s.gate.failures(result)
	if err := errors.Join(err, shown.fault, s.output.writeShared(console, shown)); err != nil {
		return err
	}
	if result.NoConnect && result.Unmeasured() > 0 && (s.gate.serverBudget != nil || s.gate.totalBudget != nil) {
		console.notice("with --no-connect, the budgets cover only dumps")
	}
	if s.gate.onlyNew && result.Known == nil {
		console.notice("there is no baseline, so every finding is new")
	}
	return verdictOf(console, shown.gates)
}

func (s *scanCommand) show(console *console, result *report.Report, shown document) error {
	isEmpty := len(result.Inventory.Servers)+len(result.Findings)+len(result.Waived)+len(result.Drift) == 0
	if isEmpty {
		shown.text = func(report.Style) string { return "" }
	}
	err, showsTable := s.output.writeOwn(console, shown), !isEmpty && s.output.prints(formatTable)
	// Someone who is looking at the table needs none of it twice.
	if !showsTable || !isTerminal(os.Stdout) {
		noteConfigErrors(console, result)
		for _, drift := range result.Drift {
			console.notice("baseline: %s", drift.Summary)
		}
	}
	if !showsTable && !s.output.quiet {
		for _, note := range result.WaiverNotes() {
			console.notice("warning: %s", note)
		}
	}
	if len(result.Inventory.Servers) == 0 {
		noteNoServers(console, result)
	}
	return err
}

func noteConfigErrors(console *console, result *report.Report) {
	for _, err := range result.ConfigErrors {
		console.notice("config not read: %v", err)
	}
}

func noteNoServers(console *console, result *report.Report) {
	console.notice("No MCP servers found. Looked in:")
	for _, path := range result.Searched {
		console.notice("  %s", path)
	}
	for _, skipped := range result.Skipped {
		console.notice("Skipped %s (%s): %s", skipped.Name, skipped.Client, skipped.Reason)
	}
	console.notice("Name a config with --config FILE, or weigh one server: mcp-checkup weigh 'COMMAND or URL'")
}
