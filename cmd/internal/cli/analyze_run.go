package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// analysisRun is one server, measured now or read from a run folder.
type analysisRun struct {
	*analyzeCommand
	result   *report.Report
	subject  report.Subject
	dumps    func() ([]runfolder.File, error)
	analysis *report.Analysis
}

// analyze returns a run as well as the error if only a check or a call to a model has failed.
func (a *analyzeCommand) analyze(command *cobra.Command, console *console, target []string) (*analysisRun, error) {
	if len(target) == 1 && store.IsFolder(target[0]) && a.replayed == "" {
		a.replayed, target = target[0], nil
	}
	ctx, run := command.Context(), &analysisRun{analyzeCommand: a}
	if err := a.model.prepare(ctx, console, &a.costs, a.sources.timeout); err != nil {
		return nil, err
	}
	models, prices, err := a.costs.load(ctx, console)
	if err != nil {
		return nil, err
	}
	if a.sources.addTargetOrDump(target); a.replayed != "" {
		err = run.replay(command, console)
	} else {
		err = run.measure(ctx, console)
	}
	if run.result == nil || ctx.Err() != nil {
		return nil, err
	}
	run.result.PriceSource = prices
	for _, note := range run.result.WaiverNotes() {
		console.notice("warning: %s", note)
	}
	run.analysis = run.result.Analysis(run.subject, runfolder.Fingerprint(run.result.Inventory.Servers[0]), models, a.costs.turns)
	return run, err
}

func (r *analysisRun) measure(ctx context.Context, console *console) error {
	setup, err := findOne(ctx, console, "analyze", &r.sources, &r.checks)
	if err != nil {
		return err
	}
	setup.ask = func(ctx context.Context, inventory *sdk.Inventory) error {
		collected := setup.collected[0]
		r.subject = report.Subject{ReportedName: collected.Identity().Name, Version: collected.Identity().Version}
		r.dumps = func() ([]runfolder.File, error) { return runfolder.Dumps(inventory.Servers[0].Name, collected) }
		return r.ask(ctx, console, inventory)
	}
	result, checkErr := setup.checkup(ctx, console, &costFlags{noCost: true}, false)
	if result == nil {
		return checkErr
	}
	if err := ifUnreachable(console, result.Inventory.Servers[0]); err != nil {
		// An earlier run's badge must not stay.
		return cmp.Or(r.output.writeShared(console, document{command: "analyze", shared: result.SharedUngraded, inputs: result.Inputs()}), err)
	}
	r.result = result
	return checkErr
}

func (r *analysisRun) replay(command *cobra.Command, console *console) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if isMeasuring(flag) && flag.Name != "run" && flag.Name != "timeout" {
			err = fmt.Errorf("--%s does not go with a run folder, whose server was measured before; leave one of them out", flag.Name)
		}
	})
	if err == nil && r.sources.areNamed() {
		err = errors.New("--run names the server already; leave out the other")
	}
	ctx := command.Context()
	stored, readErr := runfolder.Read(r.replayed)
	if err = cmp.Or(err, readErr, r.checks.readSettingsAlone(ctx, console, &r.sources.trust)); err != nil {
		return err
	}
	checks, err := r.checks.load(ctx, console)
	if err != nil {
		return err
	}
	defer checks.Close()
	r.subject, r.dumps = stored.Analysis.Server, func() ([]runfolder.File, error) { return runfolder.ReadDumps(r.replayed) }
	if err = r.ask(ctx, console, stored.Inventory); errors.As(err, &beforeAsking{}) {
		return err
	}
	r.result = &report.Report{Inventory: stored.Inventory}
	return errors.Join(err, checks.judge(ctx, r.result))
}

// folder is where the run is to be saved, or "".
func (r *analysisRun) folder(server sdk.Server) string {
	if r.runs == "" {
		return r.out
	}
	return filepath.Join(r.runs, runfolder.SafeName(cmp.Or(r.subject.ReportedName, server.Name))+"-"+runfolder.Fingerprint(server))
}

// ask first makes sure that what it pays for can be used and kept.
func (r *analysisRun) ask(ctx context.Context, console *console, inventory *sdk.Inventory) (err error) {
	server := inventory.Servers[0]
	folder := r.folder(server)
	if folder != "" {
		err = runfolder.CheckIsFree(folder, runfolder.Fingerprint(server))
	}
	if folder = cmp.Or(folder, r.replayed); err == nil && folder != "" {
		err = r.model.keepAnswers(filepath.Join(folder, runfolder.AnswersFile))
	}
	if err == nil && r.model.golden != nil {
		err = r.model.golden.Check(server.Tools)
	}
	if err != nil {
		return beforeAsking{err}
	}
	return errors.Join(r.model.count(ctx, inventory, nil), r.model.probe(ctx, console, inventory))
}

func (r *analysisRun) save(console *console, isWhole bool) error {
	folder := r.folder(r.result.Inventory.Servers[0])
	if folder == "" {
		return nil
	}
	if _, err := runfolder.Read(folder); err == nil && !isWhole {
		console.notice("the earlier report in %s is kept, as this run did not finish", folder)
		return nil
	}
	files, err := r.dumps()
	if err == nil {
		err = runfolder.Run{Analysis: r.analysis, Inventory: r.result.Inventory}.Write(folder, files)
	}
	if err == nil {
		console.notice("run saved in %s", folder)
	}
	return err
}
