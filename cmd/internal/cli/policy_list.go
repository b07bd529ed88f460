package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
)

// catalogue loads the checks as a scan would, for the commands that only look at them.
type catalogue struct {
	checks checkFlags
	trust  trustFlag
}

func (c *catalogue) add(command *cobra.Command) {
	c.trust.add(command)
	c.checks.add(command)
	c.checks.addAuthorChecks(command)
	c.checks.listsAll = true
}

func (c *catalogue) load(command *cobra.Command, console *console, paths []string) (*loadedChecks, error) {
	c.checks.policies = append(c.checks.policies, paths...)
	if err := c.checks.readSettingsAlone(command.Context(), console, &c.trust); err != nil {
		return nil, err
	}
	loaded, err := c.checks.load(command.Context(), console)
	if err != nil {
		return nil, err
	}
	loaded.Close() // what the checks say of themselves is known by now
	return loaded, loaded.Err()
}

func newPolicyList(console *console) *cobra.Command {
	var source catalogue
	var output outputFlags
	command := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "List the checks, and which of them a scan would run",
		Example: `  mcp-checkup policy list --json
  mcp-checkup policy list policy --format markdown > CHECKS.md`,
		RunE: func(command *cobra.Command, paths []string) error {
			loaded, err := source.load(command, console, paths)
			if err != nil {
				return err
			}
			switch output.format() {
			case formatJSON:
				return console.printJSON(map[string]any{"schema_version": 1, "checks": loaded.Checks(), "packs": loaded.policy.Packs})
			case formatMarkdown:
				return console.print(report.Reference(loaded.Checks()))
			}
			return console.print(loaded.policy.ChecksText(loaded.Checks(), console.style(false)))
		},
	}
	source.add(command)
	output.addFormats(command, formatMarkdown)
	return command
}

func newPolicyExplain(console *console) *cobra.Command {
	var source catalogue
	var output outputFlags
	command := &cobra.Command{
		Use:     "explain ID",
		Short:   "Show why a check exists, its remedy and its parameters",
		Example: "  mcp-checkup policy explain H04\n  mcp-checkup policy explain ACME01 --policy policy",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return builtInIDs(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one check: mcp-checkup policy explain ID")
			}
			loaded, err := source.load(command, console, nil)
			if err != nil {
				return err
			}
			checks := loaded.Checks()
			i := slices.IndexFunc(checks, func(check engine.Check) bool { return strings.EqualFold(check.ID, args[0]) })
			if i < 0 {
				var ids []string
				for _, check := range checks {
					ids = append(ids, check.ID)
				}
				return fmt.Errorf("there is no check %q without --policy for its pack; %s", args[0], nearest.Hint(args[0], ids))
			}
			if output.format() == formatJSON {
				return console.printJSON(checks[i])
			}
			return console.print(loaded.policy.ExplainText(checks[i], console.style(false)))
		},
	}
	source.add(command)
	output.addFormats(command)
	return command
}

func newPolicyCheck(console *console) *cobra.Command {
	var source catalogue
	command := &cobra.Command{
		Use:     "check [PATH...]",
		Short:   "Compile packs and read the settings, without a scan",
		Example: "  mcp-checkup policy check policy\n  mcp-checkup policy check acme.tar.gz --verification-key acme.pub",
		RunE: func(command *cobra.Command, paths []string) error {
			loaded, err := source.load(command, console, paths)
			if err != nil {
				return err
			}
			if loaded.UnknownNeeds() != nil {
				return errors.New("a check would never run; see the warning above")
			}
			var lines []string
			for _, pack := range loaded.policy.Packs[1:] {
				lines = append(lines, fmt.Sprintf("ok  %s: %s, %d check(s), %s\n", pack.Path, report.PackLabel(pack), pack.Checks, pack.Digest))
			}
			for _, file := range loaded.policy.Settings.Files {
				lines = append(lines, "ok  "+file+"\n")
			}
			if len(lines) == 0 {
				return errors.New("there is nothing to check; name a pack or a settings file")
			}
			return console.print(inert.Lines(strings.Join(lines, "")))
		},
	}
	source.add(command)
	return command
}
