package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/hookinstall"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/hookevents"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

// installing holds the flags that hook install and uninstall share.
type installing struct {
	hookinstall.Plan
	clients  []string
	isAgreed bool
}

func (c *command) addInstalling() *installing {
	i := &installing{}
	c.ValidArgs = hookevents.IDs()
	c.addChoice("client", "NAME", "the same as naming it (repeats)", c.ValidArgs, func(id string) { i.clients = append(i.clients, id) })
	c.Flags().BoolVar(&i.InProject, "project", false, "edit this project's files, and not your own")
	c.Flags().BoolVar(&i.isAgreed, "yes", false, "do not ask first")
	c.addTrust()
	c.group("Where")
	return i
}

func (i *installing) locate() (err error) {
	machine, err := discover.ThisMachine()
	if err == nil {
		i.Places = discover.Find(machine, hookevents.IDs())
		i.Program, err = means.ThisProgram()
	}
	return err
}

func hookInstallCommand(c *command) {
	c.Use, c.Short = "install [CLIENT...]", "Have your clients ask mcp-checkup about each call"
	c.Long = `Add the hook to the settings of these clients, or of all that are on this
machine. It shows the edits and asks first, keeps your other hooks, and replaces
an older entry of its own. mcp-checkup fix --undo takes the edits back.`
	c.Example = `  mcp-checkup hook install
  mcp-checkup hook install codex --policy acme.tar.gz --verification-key k.pub
  mcp-checkup hook install claude-code --project --policy ./policy
  mcp-checkup hook install claude-code --managed > mcp-checkup-hook.json`
	i := c.addInstalling()
	isManaged := c.Flags().Bool("managed", false, "edit nothing, and print one client's form for device management")
	c.group("Where")
	c.Flags().StringArrayVar(&c.Packs, "policy", nil, "have the hook run the checks in the file, folder or built pack `PATH` (repeats)")
	c.addSettings()
	c.group("Checks")
	c.runs(func(ctx context.Context, named []string) error {
		if *isManaged && i.InProject {
			return errors.New("the managed form is for a whole machine; leave out --project or --managed")
		}
		if err := i.locate(); err != nil {
			return err
		}
		if named, i.Flags = append(named, i.clients...), c.carriedFlags(); *isManaged {
			return c.printManagedHook(ctx, i, named)
		}
		outcome, err := i.Install(named)
		if err == nil {
			err = c.tryPolicy(ctx)
		}
		if err != nil {
			return err
		}
		return c.editHooks(ctx, i, outcome, "Installed", "Nothing was changed: the hook is installed already in ")
	})
}

func (c *command) carriedFlags() (flags []hookinstall.Flag) {
	add := func(name string, paths ...string) {
		for _, path := range slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" }) {
			flags = append(flags, hookinstall.Flag{Name: name, Path: path})
		}
	}
	add("policy", c.Packs...)
	add("settings", c.SettingsFiles...)
	add("verification-key", c.VerificationKey)
	return flags
}

// tryPolicy keeps a hook from being installed that would deny every call.
func (c *command) tryPolicy(ctx context.Context) error {
	c.NeverAsks = true
	policy, err := c.loadPolicy(ctx)
	if err != nil {
		return err
	}
	defer policy.Close()
	return policy.Engine.Err()
}

func (c *command) printManagedHook(ctx context.Context, i *installing, named []string) error {
	document, notes, err := i.Managed(named)
	if err == nil {
		err = c.tryPolicy(ctx)
	}
	if err == nil {
		err = c.out.Print(string(document))
	}
	return c.tell(notes, err)
}

// tell shows the notes unless there is an error, which it returns.
func (c *command) tell(notes []string, err error) error {
	for i := 0; i < len(notes) && err == nil; i++ {
		c.out.Show(notes[i])
	}
	return err
}

func (c *command) editHooks(ctx context.Context, i *installing, outcome hookinstall.Outcome, done, idle string) error {
	options := checkup.Options{SeeThrough: c.SeeThrough, Trust: c.Trust}
	paths, err := advice.Applier{Options: &options, Out: c.out, Confirm: c.confirming(ctx, i.isAgreed)}.Edit(ctx, outcome.Actions)
	switch {
	case errors.Is(err, advice.ErrDeclined):
		return nil
	case err != nil:
		return err
	case paths == nil:
		err = c.out.Print(idle + strings.Join(outcome.Clients, ", ") + ".\n")
	default:
		err = c.out.Print(report.EditedText(done, paths, report.StyleOfStdout(false)))
	}
	return c.tell(outcome.Notes, err)
}

func hookUninstallCommand(c *command) {
	c.Use, c.Short = "uninstall [CLIENT...]", "Take the hook out of your clients' settings"
	c.Long = "Remove the hook from the settings of these clients, or of all. Your other hooks\nstay. It shows the edits and asks first."
	c.Example = "  mcp-checkup hook uninstall\n  mcp-checkup hook uninstall cursor --project --yes"
	i := c.addInstalling()
	c.runs(func(ctx context.Context, named []string) error {
		if err := i.locate(); err != nil {
			return err
		}
		outcome, err := i.Uninstall(append(named, i.clients...))
		if err != nil {
			return err
		}
		idle := "Nothing was changed: the hook is not in your own settings of "
		if i.InProject {
			idle = "Nothing was changed: the hook is not in this project's settings of "
		}
		return c.editHooks(ctx, i, outcome, "Uninstalled", idle)
	})
}
