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
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Analyzer grades one server, measured now or read from a run folder.
type Analyzer struct {
	// Replayed is a folder to judge again. Out is the one to save in, and Runs one below which that is named.
	Replayed, Out, Runs string

	subject report.Subject
	dumps   func() ([]File, error)
}

// Analyze returns a run without an analysis if the server cannot be reached.
func (a *Analyzer) Analyze(ctx context.Context, options *checkup.Options, out *console.Console) (run Run, result *checkup.Result, err error) {
	options.View = grade.Includes
	if a.Replayed != "" {
		result, err = a.replay(ctx, options, out)
	} else {
		result, err = a.measure(ctx, options, out)
	}
	if err != nil {
		return run, nil, err
	}
	if run.Inventory = result.Inventory; result.Totals() != nil {
		shown := report.Of(result)
		shown.PriceSource = result.Pricing.Source
		out.Warn(shown.WaiverNotes()...)
		run.Analysis = shown.Analysis(a.subject, Fingerprint(run.Inventory.Servers[0]), result.Pricing.Models, result.Pricing.Turns)
	}
	return run, result, nil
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

// Save writes the folder, if one was asked for. A run that is not whole replaces no earlier one.
func (a *Analyzer) Save(run Run, isWhole bool, out *console.Console) error {
	folder := a.folder(run.Inventory.Servers[0])
	if folder == "" {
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

// Document returns the run in each form of a report.
func (r Run) Document() report.Document {
	return report.Document{
		Command: "analyze", Text: r.Analysis.Text, JSON: func() any { return r.Analysis },
		Shared: func() *formats.Report { return r.Analysis.Shared(r.Inventory) },
	}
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
