package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
)

// showsChecks sets up a command that loads the checks as a scan would, but only shows them.
// If takesPacks is true, the command's arguments name more packs.
func (c *command) showsChecks(takesPacks bool, show func(policy *checkup.Policy, args []string) error) {
	c.addTrust()
	c.addChecks()
	c.addAuthorChecks()
	c.runs(func(ctx context.Context, args []string) error {
		if c.ListsAll = true; takesPacks {
			c.Packs = append(c.Packs, args...)
		}
		policy, err := c.loadPolicy(ctx)
		if err != nil {
			return err
		}
		if policy.Close(); policy.Engine.Err() != nil { // what the checks say of themselves is known by now
			return policy.Engine.Err()
		}
		return show(policy, args)
	})
}

func policyListCommand(c *command) {
	c.Use, c.Short = "list [PATH...]", "List the checks, and which of them a scan would run"
	c.Example = `  mcp-checkup policy list --json
  mcp-checkup policy list policy --format markdown > CHECKS.md`
	c.showsChecks(true, func(policy *checkup.Policy, _ []string) error {
		checks := policy.Checks()
		if c.format == "markdown" {
			return c.out.Print(report.Reference(checks))
		}
		document := map[string]any{"schema_version": 1, "checks": checks, "packs": policy.Packs}
		return c.print(document, report.Checks(policy).Text)
	})
	c.addPrinting("", "markdown")
}

func policyExplainCommand(c *command) {
	c.Use, c.Short = "explain ID", "Show why a check exists, its remedy and its parameters"
	c.Example = "  mcp-checkup policy explain H04\n  mcp-checkup policy explain ACME01 --policy policy"
	c.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return builtInIDs(), cobra.ShellCompDirectiveNoFileComp
	}
	c.showsChecks(false, func(policy *checkup.Policy, args []string) error {
		if len(args) != 1 {
			return errors.New("name one check: mcp-checkup policy explain ID")
		}
		var ids []string
		for _, check := range policy.Checks() {
			if ids = append(ids, check.ID); strings.EqualFold(check.ID, args[0]) {
				return c.print(check, report.Explain(policy, check).Text)
			}
		}
		return fmt.Errorf("there is no check %q without --policy for its pack; %s", args[0], nearest.Hint(args[0], ids))
	})
	c.addPrinting("")
}

func policyCheckCommand(c *command) {
	c.Use, c.Short = "check [PATH...]", "Compile packs and read the settings, without a scan"
	c.Example = "  mcp-checkup policy check policy\n  mcp-checkup policy check acme.tar.gz --verification-key acme.pub"
	c.showsChecks(true, func(policy *checkup.Policy, _ []string) error {
		if policy.Engine.UnknownNeeds() != nil {
			return errors.New("a check would never run; see the warning above")
		}
		var text string
		for _, pack := range policy.Packs[1:] {
			text += fmt.Sprintf("ok  %s: %s, %d check(s), %s\n", pack.Path, report.PackLabel(pack), pack.Checks, pack.Digest)
		}
		for _, file := range policy.Settings.Files {
			text += "ok  " + file + "\n"
		}
		if text == "" {
			return errors.New("there is nothing to check; name a pack or a settings file")
		}
		return c.out.Printf("%s", text)
	})
}
