package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// checkFlags choose and tune the checks, together with the settings files.
type checkFlags struct {
	policies        []string
	timeout         time.Duration
	settingsFiles   []string
	verificationKey string
	chosen          settings.Flags
	forAuthors      bool
	// view chooses the checks of a command for authors. listsAll loads those for authors also where they would not run.
	view      func(engine.Check) bool
	listsAll  bool
	hasReview bool

	settings settings.Settings // once readSettings has run
}

func (c *checkFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&c.policies, "policy", nil, "also run the checks in the file, folder or built pack `PATH` (repeats)")
	addPolicyTimeout(command, &c.timeout)
	c.addSettings(command)
	flags.StringSliceVar(&c.chosen.Only, "only-check", nil, "run only the check `ID` (repeats)")
	flags.StringSliceVar(&c.chosen.Disable, "disable-check", nil, "do not run the check `ID` (repeats)")
	flags.StringSliceVar(&c.chosen.ReportOnly, "report-only", nil, "let the check `ID` fail no gate (repeats)")
	group(command, "Checks")
	for _, flag := range []string{"only-check", "disable-check", "report-only"} {
		complete(command, flag, builtInIDs)
	}
}

func (c *checkFlags) addSettings(command *cobra.Command) {
	command.Flags().StringArrayVar(&c.settingsFiles, "settings", nil, "also read the settings in `FILE` (repeats)")
	command.Flags().Var(filePath(&c.verificationKey), "verification-key", "accept only packs signed for the public key in `FILE`")
}

func addPolicyTimeout(command *cobra.Command, into *time.Duration) {
	command.Flags().Var(duration(into, "DURATION", engine.DefaultTimeout.String()), "policy-timeout", "time for each third-party check")
}

func builtInIDs() (ids []string) {
	if checks, err := engine.Load(context.Background(), engine.Options{ForAuthors: true}); err == nil {
		for _, check := range checks.Checks() {
			ids = append(ids, cobra.CompletionWithDesc(check.ID, check.Title))
		}
	}
	return ids
}

// findProjectSettings returns nil for a command without checks, and for a file that --settings names anyway.
func (c *checkFlags) findProjectSettings() *projectFile {
	if c == nil {
		return nil
	}
	if _, err := os.Stat(settings.ProjectFile); err != nil || store.IsSame(settings.ProjectFile, c.settingsFiles...) {
		return nil
	}
	return findProjectFile(settings.ProjectFile, "adds checks, turns them off, and waives findings", textfile.Read)
}

// readSettings merges the user's file, a trusted project's, that of --settings and the managed one.
func (c *checkFlags) readSettings(console *console, project *projectFile, decision trust.Decision) error {
	if c == nil {
		return nil
	}
	add := func(path string, authority settings.Authority) error {
		text, err := textfile.Read(path)
		if errors.Is(err, fs.ErrNotExist) && authority != settings.Organisation {
			return nil
		}
		if err != nil {
			return err
		}
		return c.settings.Add(path, text, authority)
	}
	userFile, _ := store.UserFile(settings.UserFile) // a user without a folder has no settings
	err := add(userFile, settings.Personal)
	if err == nil && project.isTrusted(console, decision, "--settings") {
		if err = project.err; err == nil {
			err = c.settings.Add(project.name, project.Content, settings.Personal)
		}
	}
	for i := 0; i < len(c.settingsFiles) && err == nil; i++ {
		err = add(c.settingsFiles[i], settings.Organisation)
	}
	if err == nil {
		err = add(settings.ManagedPath(), settings.Managed)
	}
	return err
}

// readSettingsAlone is for a command that looks at nothing else of the project.
func (c *checkFlags) readSettingsAlone(ctx context.Context, console *console, flag *trustFlag) error {
	project := c.findProjectSettings()
	decision, err := flag.decide(ctx, console, nil, project)
	if err != nil {
		return err
	}
	return c.readSettings(console, project, decision)
}

// loadedChecks are tuned and ready. The caller must close them.
type loadedChecks struct {
	*engine.Engine
	policy      report.Policy
	outOfView   map[string]bool
	needsDesign bool
}

func (c *checkFlags) load(ctx context.Context, console *console) (*loadedChecks, error) {
	key, err := c.settings.VerificationKey(c.verificationKey)
	if err != nil {
		return nil, err
	}
	checks, err := engine.Load(ctx, engine.Options{
		Policies: c.settings.Policies(c.policies), VerificationKey: key, Timeout: c.timeout, Log: console.checkLog, ForAuthors: c.loadsAuthorChecks(),
	})
	if err != nil {
		return nil, err
	}
	packs := checks.Packs()
	packs[0].Version = version.String()
	applied, err := c.settings.Apply(checks, c.chosen)
	if err == nil && len(packs) > 1 {
		err = packlock.Check(packlock.DefaultFile, packs)
	}
	if err != nil {
		checks.Close()
		// A module that did not load explains why its checks are unknown.
		return nil, errors.Join(checks.Err(), err)
	}
	for _, warning := range slices.Concat(checks.Warnings(), applied.Warnings) {
		console.notice("warning: %s", warning)
	}
	if err := checks.UnknownNeeds(); err != nil {
		console.notice("warning: %v", err)
	}
	loaded := &loadedChecks{Engine: checks, policy: report.Policy{Packs: packs, Settings: &c.settings, ReportOnly: applied.ReportOnly}}
	c.narrow(loaded)
	return loaded, nil
}

// judge adds the verdict to a report. If a check fails, the others' findings are added all the same.
func (l *loadedChecks) judge(ctx context.Context, result *report.Report) (err error) {
	result.Policy = l.policy
	if l.needsDesign {
		engine.AddDesign(result.Inventory)
	}
	result.Result, err = l.Evaluate(ctx, result.Inventory)
	result.Outcomes = slices.DeleteFunc(result.Outcomes, func(outcome engine.Outcome) bool { return l.outOfView[outcome.ID] })
	result.Findings, result.Waived = l.policy.Settings.Waive(result.Findings, result.Inventory)
	return err
}
