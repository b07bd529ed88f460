package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/allowlist"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
)

func policyExportCommand(c *command) {
	c.Use, c.Short = "export --client CLIENT [TARGET...]", "Print a client's managed allow-list of the servers that pass"
	c.Long = `Judge candidate servers, or a fleet's inventories, and print the allow-list that
device management gives to a client. Stderr says what was left out and why, what
the client cannot express, and where the file goes. If a check fails, there is
no list and the exit code is 4.`
	c.Example = `  mcp-checkup policy export --client claude-code --config all.json --policy acme
  mcp-checkup policy export --client codex --inventory ./fleet --policy acme`
	flags, clients := c.Flags(), strings.Join(allowlist.ClientIDs(), ", ")
	var list *allowlist.List
	flags.Var(&flagValue{kind: "CLIENT", set: func(id string) (err error) {
		if list != nil {
			return errors.New("a list is for one client; run the command once for each")
		}
		list, err = allowlist.New(id)
		return err
	}}, "client", "whose list to print: "+clients)
	complete(c.Command, "client", allowlist.ClientIDs)
	c.addSeverity(&c.Gates.Severity, "fail-on-severity", "leave out a server with a finding at or above this level (default high)")
	flags.StringArrayVar(&c.Gates.AllowUnmeasured, "allow-unmeasured", nil,
		"list the server `NAME` on its config alone if it cannot be measured; * stands for any text (repeats)")
	c.group("The list")
	flags.StringArrayVar(&c.Sources.Inventories, "inventory", nil, "judge the exported inventories in the file or folder `PATH` (repeats)")
	c.addSources()
	c.addWholeSetup()
	c.addChecks()
	c.runs(func(ctx context.Context, targets []string) error {
		if list == nil {
			return fmt.Errorf("name the client, with --client and one of %s", clients)
		}
		if err := c.addTargets(targets, input.Takes{Several: true, Inventories: true, OnlyInstalled: true}); err != nil {
			return err
		}
		if err := c.judgeFor(ctx, list); err != nil {
			return err
		}
		document, notes, err := list.Export()
		if err == nil {
			err = c.out.Print(string(document))
		}
		return c.tell(notes, err)
	})
}

func (c *command) judgeFor(ctx context.Context, list *allowlist.List) error {
	if len(c.Sources.Inventories) > 0 {
		policy, files, err := c.openFleet(ctx, c.Sources.Inventories)
		if err != nil {
			return err
		}
		defer policy.Close()
		return list.AddFleet(ctx, policy, files)
	}
	setup, err := checkup.Find(ctx, &c.Options, c.out)
	if err != nil {
		return err
	}
	defer setup.Close()
	return list.AddSetup(ctx, setup)
}
