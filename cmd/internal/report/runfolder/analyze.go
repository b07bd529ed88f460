package runfolder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Analyzer grades one server, measured now or read from a run folder.
type Analyzer struct {
	// Replayed is a run folder to judge again. Out is the folder to save in, and Runs a folder in which to create one.
	Replayed, Out, Runs string

	subject report.Subject
	dumps   func() ([]File, error)
}

// Analyze measures, judges and grades. What is left to the caller is to apply the gates.
func (a *Analyzer) Analyze(ctx context.Context, options *checkup.Options, out *console.Console) (result *checkup.Result, err error) {
	if options.Grades = true; a.Replayed != "" {
		result, err = a.replay(ctx, options, out)
	} else {
		result, err = a.measure(ctx, options, out)
	}
	if err == nil && result.Totals() != nil {
		result.AddGrade()
		report.WarnOfWaivers(out, result)
	}
	return result, err
}

// Analysis is nil if the server was not measured.
func (a *Analyzer) Analysis(result *checkup.Result) *report.Analysis {
	if result.Grade == nil {
		return nil
	}
	return report.NewAnalysis(result, a.subject, Fingerprint(result.Inventory.Servers[0]))
}

// Write writes the report on a result whose gates are applied, and saves the run if that was asked for.
func (a *Analyzer) Write(out *console.Console, output *report.Output, result *checkup.Result) error {
	run := Run{a.Analysis(result), result.Inventory}
	views := run.Analysis.Views(result)
	views.Inputs, views.Packs = result.Inputs(), result.Packs
	return errors.Join(output.Write(out, views), a.save(run, result.Fault == nil, out))
}

func (a *Analyzer) measure(ctx context.Context, options *checkup.Options, out *console.Console) (*checkup.Result, error) {
	setup, err := checkup.FindOne(ctx, options, out, "analyze")
	if err != nil {
		return nil, err
	}
	defer setup.Close()
	setup.BeforeAsking = func(inventory *sdk.Inventory) error {
		collected := setup.Collected[0]
		a.subject = report.Subject{ReportedName: collected.Identity().Name, Version: collected.Identity().Version}
		a.dumps = func() ([]File, error) { return Dumps(inventory.Servers[0].Name, collected) }
		return a.prepare(inventory.Servers[0], &options.Model)
	}
	return setup.Run(ctx)
}

func (a *Analyzer) replay(ctx context.Context, options *checkup.Options, out *console.Console) (*checkup.Result, error) {
	if options.Sources.AreNamed() {
		return nil, errors.New("--run names the server already; leave out the other")
	}
	stored, err := Read(a.Replayed)
	if err = cmp.Or(err, options.PrepareModel(ctx, out)); err != nil {
		return nil, err
	}
	policy, err := checkup.Open(ctx, options, out)
	if err != nil {
		return nil, err
	}
	defer policy.Close()
	a.subject, a.dumps = stored.Analysis.Server, func() ([]File, error) { return readDumps(a.Replayed) }
	setup := policy.ForServers(nil)
	setup.BeforeAsking = func(inventory *sdk.Inventory) error { return a.prepare(inventory.Servers[0], &options.Model) }
	return setup.Replay(ctx, stored.Inventory)
}

// folder is where the run is to be saved, or "".
func (a *Analyzer) folder(server sdk.Server) string {
	if a.Runs == "" {
		return a.Out
	}
	return filepath.Join(a.Runs, safeName(cmp.Or(a.subject.ReportedName, server.Name))+"-"+Fingerprint(server))
}

// prepare makes sure that what a model is paid for can be used and kept.
func (a *Analyzer) prepare(server sdk.Server, session *model.Session) (err error) {
	folder := a.folder(server)
	if folder != "" {
		err = checkIsFree(folder, Fingerprint(server))
	}
	if folder = cmp.Or(folder, a.Replayed); err == nil && folder != "" {
		err = session.KeepAnswers(filepath.Join(folder, answersFile))
	}
	return cmp.Or(err, session.CheckQueries(server.Tools))
}

// save writes the folder. A run that is not whole replaces no earlier one.
func (a *Analyzer) save(run Run, isWhole bool, out *console.Console) error {
	folder := a.folder(run.Inventory.Servers[0])
	if folder == "" || run.Analysis == nil {
		return nil
	}
	if _, err := Read(folder); err == nil && !isWhole {
		out.Notice("the earlier report in %s is kept, as this run did not finish", folder)
		return nil
	}
	files, err := a.dumps()
	if err == nil {
		err = run.Write(folder, files)
	}
	if err == nil {
		out.Notice("run saved in %s", folder)
	}
	return err
}

// Diff compares the runs in two folders.
func Diff(beforeFolder, afterFolder string) (report.RunDiff, error) {
	before, beforeErr := Read(beforeFolder)
	after, afterErr := Read(afterFolder)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return report.RunDiff{}, err
	}
	pins := func(run Run) *baseline.File {
		surface := baseline.Pin(run.Inventory.Servers[0])
		surface.Launch = nil // an author starts each version in a way of its own
		return &baseline.File{Servers: map[string]baseline.Server{after.Analysis.Server.Name: surface}}
	}
	return report.DiffRuns(before.Analysis, after.Analysis, baseline.Diff(pins(before), pins(after))), nil
}

// ReadSurface reads a dump, or a run folder, whose answers the session then need not ask for again.
func ReadSurface(path string, session *model.Session) (sdk.Server, error) {
	if store.IsFolder(path) {
		run, err := Read(path)
		if err != nil {
			return sdk.Server{}, err
		}
		run.Inventory.Servers[0].Exact = nil
		return run.Inventory.Servers[0], session.ReadAnswers(filepath.Join(path, answersFile))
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
