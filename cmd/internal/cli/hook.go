package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/hookevents"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/hook"
)

// hookExit is the exit code of a hook that has answered. Any other code, even after a signal, would let the call run.
type hookExit int

func (code hookExit) Error() string { return fmt.Sprint("exit code ", int(code)) }

func hookCommand(c *command) {
	c.Use, c.Short = "hook CLIENT", "Hold your clients' calls to the policy"
	c.Long = `Read one request of a client's hook on stdin, and answer in its protocol.
CLIENT is ` + strings.Join(hookevents.IDs(), ", ") + `.

It objects or stays silent, and never approves. Whatever goes wrong, the call is
denied. mcp-checkup hook install has your clients run it.`
	c.Example = `  mcp-checkup hook install
  mcp-checkup hook codex --policy acme.tar.gz --verification-key k.pub < call`
	c.addCommands(hookInstallCommand, hookUninstallCommand)
	c.Args, c.ValidArgs, c.SuggestionsMinimumDistance = cobra.ArbitraryArgs, hookevents.IDs(), 2

	deadline := hookevents.DefaultDeadline
	c.addPacks()
	c.addBaseline()
	c.addLabels()
	c.Flags().Var(duration(&deadline, "SECONDS", fmt.Sprint(deadline.Seconds())), "timeout",
		"deny after this time, which must be well under the client's own")
	c.group("Answering")

	respond := func(client string, fault error) error {
		if console.CanAsk() && fault != nil { // a person has typed it
			return fault
		}
		known, _ := hookevents.Find(client)
		// Nothing but the answer may reach the client.
		stdout := os.Stdout
		os.Stdout, c.NeverAsks = os.Stderr, true
		responder := hook.Responder{
			Client: known.ID, Deadline: deadline, Fault: fault,
			Decide: func(ctx context.Context, r hook.Request) (hook.Answer, error) {
				c.recoverEdits(ctx)
				return hook.Decide(ctx, &c.Options, c.out, r)
			},
			Record: func(ctx context.Context, r hook.Request, reason string) {
				hook.RecordFault(ctx, &c.Options, c.out, r, reason)
			},
		}
		return hookExit(responder.Respond(c.Context(), os.Stdin, stdout, os.Stderr))
	}
	c.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 && console.CanAsk() {
			return c.Help()
		}
		return respond(append(args, "")[0], c.refuseHookWords(args))
	}
	c.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		if err = c.Root().FlagErrorFunc()(command, err); command != c.Command {
			return err
		}
		return respond(clientAmong(os.Args), err)
	})
}

func (c *command) refuseHookWords(args []string) error {
	advice := "name one of " + strings.Join(hookevents.IDs(), ", ") + ", or run mcp-checkup hook install"
	if len(args) != 1 {
		return errors.New("the command line must name one client; " + advice)
	}
	if _, isKnown := hookevents.Find(args[0]); isKnown {
		return nil
	}
	if near := c.SuggestionsFor(args[0]); len(near) > 0 {
		advice = "did you mean " + strings.Join(near, " or ") + "?"
	}
	return fmt.Errorf("unknown client %q; %s", args[0], advice)
}

// clientAmong finds the client's name in a command line that cannot be parsed.
func clientAmong(words []string) string {
	for _, word := range words {
		if _, isKnown := hookevents.Find(word); isKnown {
			return word
		}
	}
	return ""
}

// hookFirst moves "hook" before the flags. An unknown flag would otherwise take it as its value, and the command line would run a scan.
func hookFirst(args []string) []string {
	i := slices.Index(args, "hook")
	if i < 1 || !strings.HasPrefix(args[0], "-") || slices.Contains(args[:i], "--") ||
		i+1 == len(args) || clientAmong(args[i+1:i+2]) == "" {
		return args
	}
	return slices.Concat(args[i:i+2], args[:i], args[i+2:])
}
