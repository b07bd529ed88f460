package advice

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// Applier carries out actions in the clients' own files.
type Applier struct {
	Options *checkup.Options
	Out     *console.Console
	// Picked holds patterns for the ids of the actions. Without any, the automatic ones are taken.
	Picked []string
	// Confirm shows the proposal, and reports whether the user wants it.
	Confirm func(Proposal) (bool, error)
}

// Proposal is what would be done.
type Proposal struct {
	Actions []Action
	// Diff has its secrets masked, and is safe to print.
	Diff string
}

// Applied is what was done, and what a second scan has measured.
type Applied struct {
	Actions []Action
	Files   []string
	// After is nil if there was nothing to do.
	Before, After *checkup.Result
	// Left are the actions that remain.
	Left []Action
}

// Apply scans, edits and scans again. It returns nil if the user has declined.
func (a Applier) Apply(ctx context.Context) (*Applied, error) {
	a.Options.Advises, a.Options.Sources.SeeksArtifacts = true, len(a.Options.Sources.Servers) == 0
	setup, before, err := a.scan(ctx)
	if err != nil {
		return nil, err
	}
	defer setup.Close()
	applied := &Applied{Before: before, Left: Plan(ctx, setup, before)}
	picked, err := a.pick(applied.Left)
	if err != nil {
		return nil, err
	}
	edits := draft{}
	if applied.Actions = edits.take(picked, a.Out); len(applied.Actions) == 0 {
		return applied, nil
	}
	if agreed, err := a.Confirm(Proposal{applied.Actions, edits.diff()}); !agreed {
		return nil, err
	}
	err = a.carryOut(ctx, applied, edits.files())
	if broken, isUndone := errors.AsType[*harm](err); isUndone {
		return applied, a.carryOutRest(ctx, applied, edits, broken)
	}
	return applied, err
}

func (a Applier) carryOut(ctx context.Context, applied *Applied, files []journal.File) error {
	consent := applied.Before.Consent()
	if err := journal.Apply(ctx, files); err != nil {
		return err
	}
	applied.Files = pathsOf(files)
	a.Out.Notice("%s changed, which mcp-checkup fix --undo takes back. Measuring again.", human.Counted(len(files), "file"))
	return a.prove(ctx, applied, files, consent)
}

// carryOutRest tries once more, on the files as the user saw them, without the actions that did harm.
func (a Applier) carryOutRest(ctx context.Context, applied *Applied, agreed draft, broken *harm) error {
	rest := lists.Filter(applied.Actions, func(action Action) bool { return !slices.Contains(broken.actions, action.ID) })
	if len(rest) == 0 || broken.actions == nil {
		return broken
	}
	a.Out.Warn(broken.cause, "so that was taken back, and the other actions are carried out without it")
	for path, file := range agreed {
		agreed[path] = journal.File{Path: path, Within: file.Within, Before: file.Before, After: file.Before}
	}
	if applied.Actions = agreed.take(rest, a.Out); len(applied.Actions) == 0 {
		return broken
	}
	return a.carryOut(ctx, applied, agreed.files())
}

// scan leaves it to the caller to close the setup, unless there is an error.
func (a Applier) scan(ctx context.Context) (*checkup.Setup, *checkup.Result, error) {
	setup, err := checkup.Find(ctx, a.Options, a.Out)
	if err != nil {
		return nil, nil, err
	}
	result, err := setup.Run(ctx)
	if err == nil {
		err = result.Fault
	}
	if err != nil {
		setup.Close()
	}
	return setup, result, err
}

func (a Applier) pick(actions []Action) ([]Action, error) {
	if a.Picked == nil {
		return lists.Filter(actions, func(action Action) bool { return action.Automatic }), nil
	}
	possible := lists.Filter(actions, func(action Action) bool { return action.changes != nil })
	var ids []string
	for _, action := range possible {
		ids = append(ids, action.ID)
	}
	for _, pattern := range a.Picked {
		if !slices.ContainsFunc(ids, func(id string) bool { return wildcard.Matches(pattern, id) }) {
			return nil, fmt.Errorf("--action %s names nothing that can be applied; the actions are: %s",
				pattern, human.Clip(cmp.Or(strings.Join(ids, ", "), "(none)"), 1000))
		}
	}
	return lists.Filter(possible, func(action Action) bool { return wildcard.MatchesAny(a.Picked, action.ID) }), nil
}

// prove scans the edited setup, and takes the edits back if they have broken anything.
func (a Applier) prove(ctx context.Context, applied *Applied, files []journal.File, consent *checkup.Consent) error {
	if err := amend(ctx, consent.TrustRecords(untouched(files))); err != nil {
		return err
	}
	a.Options.NeverAsks = true
	setup, after, err := a.scan(ctx)
	if err != nil {
		return err
	}
	defer setup.Close()
	var touched []string
	for _, action := range applied.Actions {
		touched = append(touched, action.servers...)
	}
	if broken := harmOf(applied.Actions, applied.Before, after); broken != nil {
		if _, err := journal.Undo(ctx); err != nil {
			return fmt.Errorf("%s\n%w", broken.cause, err)
		}
		return broken
	}
	baselines, err := repin(ctx, consent, after, touched, files)
	applied.Files, applied.After, applied.Left = append(applied.Files, baselines...), after, Plan(ctx, setup, after)
	return err
}

// repin updates the pins to match the edits, and returns the baselines that changed.
func repin(ctx context.Context, consent *checkup.Consent, after *checkup.Result, touched []string, files []journal.File) ([]string, error) {
	baselines, err := consent.Repin(ctx, after, touched, untouched(files))
	if err == nil {
		err = amend(ctx, baselines)
	}
	var paths []string
	for _, file := range baselines {
		paths = append(paths, file.Path)
	}
	return paths, cmp.Or(err, amend(ctx, consent.TrustRecords(paths)))
}

// untouched lists the files that still hold exactly what we wrote. A change by anyone else must not be trusted or pinned.
func untouched(files []journal.File) []string {
	return pathsOf(lists.Filter(files, func(file journal.File) bool {
		content, _ := textfile.ReadBytes(file.Path)
		return bytes.Equal(content, file.After)
	}))
}

func pathsOf(files []journal.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// amend adds our own files to the journal's step, so that an undo restores them together with the edits.
func amend(ctx context.Context, own []store.File) error {
	var files []journal.File
	for _, file := range own {
		path, _ := filepath.Abs(file.Path)
		before, err := readIfPresent(path)
		if err != nil {
			return err
		}
		files = append(files, journal.File{Path: path, Before: before, After: file.Content, IsMasked: true})
	}
	if files == nil {
		return nil
	}
	return journal.Amend(ctx, files)
}
