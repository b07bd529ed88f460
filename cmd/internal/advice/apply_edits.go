package advice

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
)

// ErrDeclined means that the user has seen the edits, and does not want them.
var ErrDeclined = errors.New("the edits were declined")

// Requested returns an action that the user has asked for by a command of its own.
func Requested(id, summary string, change means.Change) Action {
	return Action{ID: id, Summary: summary, changes: []means.Change{change}}
}

// Edit carries out all of these actions or none, as one step of the journal, and returns the files that have changed.
// It starts no server and runs no check, so that a broken policy cannot keep its own hook from being removed.
func (a Applier) Edit(ctx context.Context, actions []Action) (paths []string, err error) {
	edits := draft{}
	for _, action := range actions {
		if err := edits.edit(action.changes); err != nil {
			return nil, err
		}
	}
	if len(edits.files()) == 0 {
		return nil, nil
	}
	a.Options.Sources.SeeksArtifacts, a.Options.Sources.NoConnect = true, true
	before, err := a.look(ctx)
	if err != nil {
		a.Out.Warn(fmt.Sprintf("your pins will not follow these edits: %v", err))
	}
	if agreed, err := a.Confirm(Proposal{actions, edits.diff()}); !agreed {
		return nil, cmp.Or(err, ErrDeclined)
	}
	var consent *checkup.Consent
	if before != nil {
		consent = before.Consent()
	}
	files := edits.files()
	if err = journal.Apply(ctx, files); err != nil || consent == nil {
		return pathsOf(files), err
	}
	if err = amend(ctx, consent.TrustRecords(untouched(files))); err != nil || before.Pins == nil {
		return pathsOf(files), err
	}
	after, err := a.look(ctx)
	if err == nil {
		paths, err = repin(ctx, consent, after, nil, files)
	}
	return append(pathsOf(files), paths...), err
}

// look scans the setup and compares it with its pins.
func (a Applier) look(ctx context.Context) (*checkup.Result, error) {
	setup, err := checkup.Find(ctx, a.Options, a.Out)
	if err != nil {
		return nil, err
	}
	defer setup.Close()
	return setup.Measure(ctx)
}
