// Package vet fetches a package, runs its code only in the sandbox and among decoys, and reports what it lists and does.
//
// Once code of a package has run, nothing here opens a path in its folder or in one of its homes, except to remove it.
package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These are a package's limits. It gets a long time to start, because a read-only folder cannot keep compiled code.
const (
	fetchTime   = 10 * time.Minute
	prepareTime = 5 * time.Minute
	startTime   = 30 * time.Second
	memory      = 2 << 30
)

const longestReason = 2000

// Packages holds the package of each stand-in.
type Packages map[*discover.Server]packages.Target

// Collector returns what [collect.Options.Vet] takes. If notStarted gives a reason, no code of a package runs.
func (p Packages) Collector(notStarted string) func(context.Context, *discover.Server, collect.Options) collect.Result {
	// Two listings run for each, and too many would starve each other past their timeouts.
	turns := make(chan struct{}, 2)
	return func(ctx context.Context, server *discover.Server, options collect.Options) collect.Result {
		v := &vetting{Options: options, server: server, source: collect.Declared(server, false), notStarted: notStarted}
		v.name = v.source.Masker.Text(server.Name)
		turns <- struct{}{}
		defer func() { <-turns }()
		options.Progress.Started(v.name, fetchTime)
		defer options.Progress.Finished(v.name)
		return v.run(ctx, p[server])
	}
}

// vetting is the work on one package.
type vetting struct {
	collect.Options
	server           *discover.Server
	name, notStarted string
	// source has what is known apart from the lists.
	source  engine.Source
	fetched *packages.Fetched
	stage   *stage
}

func (v *vetting) run(ctx context.Context, target packages.Target) (result collect.Result) {
	root, err := newRoot()
	if err != nil {
		return v.without(sdk.StatusFailed, fmt.Sprintf("there is no temporary folder to fetch it into: %v; set TMPDIR", err))
	}
	defer func() {
		// Nobody else could recover this goroutine, and the other servers would be left running.
		if fault := recover(); fault != nil {
			result = v.without(sdk.StatusFailed, fmt.Sprint("internal error: ", fault))
		}
		if err := remove(root); err != nil {
			result.Source.Warnings = append(result.Source.Warnings, "its temporary files could not all be removed; delete "+root)
		}
	}()
	if err := v.fetch(ctx, target, filepath.Join(root, packageFolder)); err != nil {
		return v.without(sdk.StatusFailed, "it was not fetched: "+v.word(err))
	}
	if v.notStarted != "" {
		return v.static(v.notStarted)
	}
	if v.fetched.CannotStart != "" {
		return v.static("not started: " + v.word(errors.New(v.fetched.CannotStart)))
	}
	means, err := confine.Available()
	if err != nil {
		return v.static("not started, because a package runs only in a sandbox, and there is none here: " + v.word(err) +
			". Vet it on a system that has one, or add --no-connect to judge no more than its release")
	}
	// A bundle's manifest and a project's start script have the whole command.
	hasArguments := len(target.Args) > 0 || target.Ecosystem == sdk.EcosystemBundle || v.fetched.Start.Program == "/bin/sh"
	v.stage = newStage(root, v.fetched, v.server.Substituted, hasArguments)
	v.prepare(ctx)
	result, differences, err := v.list(ctx)
	conduct := v.stage.conduct(means)
	if err != nil {
		result = v.without(sdk.StatusFailed, err.Error()+cure(err.Error(), conduct))
	} else {
		conduct.Differences, conduct.AskedAs = differences, []string{ownClient, popularClient().Name}
	}
	if note := v.stage.arguments.note(); note != "" {
		result.Source.Warnings = append(result.Source.Warnings, note)
	}
	result.Source.Conduct = conduct
	return result
}

func (v *vetting) fetch(ctx context.Context, target packages.Target, into string) (err error) {
	v.Progress.Doing(v.name, "fetching", fetchTime)
	if discover.IsURL(target.Name) {
		v.source.Masker.LearnURL(target.Name)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTime, fmt.Errorf("that took more than %s", fetchTime))
	defer cancel()
	if v.fetched, err = packages.Fetch(ctx, target, into); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	// A client starts a package of a registry in the user's project, where it may write.
	if target.Ecosystem == sdk.EcosystemNPM || target.Ecosystem == sdk.EcosystemPyPI {
		v.fetched.Start.Dir = ""
	}
	v.source.Releases = []sdk.Release{v.fetched.Release}
	return nil
}

// word turns an error into a short message. It masks before it cuts, because a cut could split a secret.
func (v *vetting) word(err error) string {
	text := err.Error()
	if v.stage != nil {
		text = v.stage.hide(text)
	}
	return human.Clip(v.source.Masker.Log(text), longestReason)
}

func (v *vetting) without(status, reason string) collect.Result {
	source := v.source
	source.Status, source.Error = status, reason
	return collect.Result{Source: source}
}

// static is the result of a package whose server is not started.
func (v *vetting) static(reason string) collect.Result {
	declared := v.fetched.Declared
	if declared == nil || declared.Surface == nil || len(declared.Surface.Tools) == 0 || v.Plan.Requests() > 0 {
		return v.without(sdk.StatusNotStarted, reason)
	}
	source := v.source
	source.Surface, source.Code = declared.Surface, declared.Code
	source.Warnings = slices.Concat([]string{"its tools are only those that its files declare; it was " + reason}, source.Warnings,
		declared.Warnings)
	return collect.Result{Source: source}
}

var (
	brokenCode = lazyregexp.New(`(?m)^stderr: (?:(?:Import|ModuleNotFound|Syntax)Error: |` +
		`AttributeError: (?:module |type object |'(?:[^N]|N[^o])\w*' object )|Error(?: \[ERR_\w+\])?: Cannot find (?:module|package) )`)
	servesHTTP = lazyregexp.New(`(?im)^stderr: .*\b(?:listening|running) (?:on|at) (?:port \d|http://)`)
)

// cure says how to go on with a server that did not start.
func cure(failure string, conduct *sdk.Conduct) string {
	var hosts []string
	for _, act := range conduct.Acts {
		if act.Kind == sdk.ActNetwork && act.During == sdk.DuringRun && !slices.Contains(hosts, act.Subject) {
			hosts = append(hosts, act.Subject)
		}
	}
	const byCommand = "if you trust it, name the command that starts it, which runs with your rights"
	wantedDownload := slices.ContainsFunc(conduct.Acts, func(act sdk.Act) bool {
		return act.Kind == sdk.ActNetwork && act.During == sdk.DuringInstall
	})
	switch {
	case wantedDownload && hosts == nil && brokenCode().MatchString(failure):
		return "\nit may lack what its install scripts tried to download, as the sandbox has no network; " + byCommand
	case brokenCode().MatchString(failure):
		return "\nits code does not seem to fit the dependencies that it gets today, or this runtime; try another version of it"
	case servesHTTP().MatchString(failure):
		return "\nit seems to serve HTTP, and only stdio is vetted; put the argument that chooses stdio after --"
	case hosts != nil:
		return "\nit tried to reach " + listed(hosts) + ", and the sandbox has no network; " + byCommand
	}
	return "\ngive it what it lacks with --env NAME=value, or as arguments after --\n" + byCommand
}

func listed(names []string) string {
	text := human.Clip(names[0], 100)
	if len(names) > 1 {
		text += " and " + human.Counted(len(names)-1, "other host")
	}
	return text
}
