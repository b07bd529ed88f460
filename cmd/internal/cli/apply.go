package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

const (
	groupApplying = "Applying"
	groupFiles    = "Files"
)

// applying holds the flags with which fix edits the clients' own files.
type applying struct {
	applies, undoes, isAgreed bool
	picked                    []string
}

func (c *command) addApplying() *applying {
	a, flags := &applying{}, c.Flags()
	flags.BoolVar(&a.applies, "apply", false, "carry out a scan's automatic actions in your clients' own files")
	flags.StringArrayVar(&a.picked, "action", nil, "carry out only the action `ID`; * stands for any text (repeats)")
	flags.StringSliceVar(&c.Chosen.Only, "only-check", nil, "act only on the check `ID` (repeats)")
	flags.StringSliceVar(&c.Chosen.Disable, "disable-check", nil, "do not act on the check `ID` (repeats)")
	flags.BoolVar(&a.isAgreed, "yes", false, "do not ask first")
	flags.BoolVar(&a.undoes, "undo", false, "take back the last --apply, or the last edit of hooks")
	c.group(groupApplying)
	return a
}

func (c *command) applyOrUndo(ctx context.Context, a *applying, targets []string) error {
	switch flag := c.given([]string{groupTrimming, groupFiles, groupModel}); {
	case a.applies == a.undoes:
		return errors.New("pass either --apply or --undo")
	case flag != "":
		return fmt.Errorf("--%s is for trimming, and does not go with --apply or --undo; leave one of them out", flag)
	case a.undoes && (len(targets) > 0 || a.picked != nil || c.given([]string{groupSources}) != ""):
		return errors.New("--undo takes back all of the last --apply, so name no target, source or action")
	case a.undoes:
		return c.undo(ctx)
	}
	if err := c.addTargets(targets, input.Takes{Several: true, OnlyInstalled: true}); err != nil {
		return err
	}
	return c.apply(ctx, a)
}

// confirming shows a proposal, and asks unless the user has agreed already.
func (c *command) confirming(ctx context.Context, isAgreed bool) func(advice.Proposal) (bool, error) {
	return func(proposal advice.Proposal) (bool, error) {
		if c.chosenFormat() == report.JSON {
			fmt.Fprint(os.Stderr, report.ProposalText(proposal, report.Style{}))
		} else if err := c.out.Print(report.ProposalText(proposal, report.StyleOfStdout(false)) + "\n"); err != nil {
			return false, err
		}
		return c.ask(ctx, isAgreed)
	}
}

func (c *command) apply(ctx context.Context, a *applying) error {
	confirm := c.confirming(ctx, a.isAgreed)
	applied, err := advice.Applier{Options: &c.Options, Out: c.out, Picked: a.picked, Confirm: confirm}.Apply(ctx)
	if applied == nil || err != nil {
		return err
	}
	shown := report.AppliedOf(applied)
	return c.print(shown, shown.Text)
}

// ask comes after the edits were shown.
func (c *command) ask(ctx context.Context, isAgreed bool) (agreed bool, err error) {
	if isAgreed {
		return true, nil
	}
	if !console.CanAsk() {
		return false, errors.New("nothing was changed, as there is no terminal to ask in; pass --yes to make these edits")
	}
	if agreed, err = console.Confirm(ctx, os.Stdin, os.Stderr, "Make these edits?"); !agreed {
		c.out.Show("Nothing was changed.")
	}
	return agreed, err
}

func (c *command) undo(ctx context.Context) error {
	paths, err := journal.Undo(ctx)
	if err != nil {
		return err
	}
	document := map[string]any{"schema_version": report.SchemaVersion, "restored": paths}
	return c.print(document, func(style report.Style) string { return report.UndoneText(paths, style) })
}
