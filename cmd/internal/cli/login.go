package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/login"
)

// clientSecretVariable is no flag, because other users can see a command line.
const clientSecretVariable = "MCP_CHECKUP_CLIENT_SECRET"

type loginCommand struct {
	target    loginTarget
	flow      login.Flow
	noBrowser bool
	timeout   time.Duration
}

func newLogin(console *console) *cobra.Command {
	l := loginCommand{timeout: 5 * time.Minute}
	command := &cobra.Command{
		Use:   "login SERVER",
		Short: "Log in to a server that demands OAuth",
		Long:  "Log in to a server that demands OAuth, by its URL or its configured name.\nscan, weigh and inventory then use the token, which only you can read.",
		Example: `  mcp-checkup login https://example.com/mcp
  mcp-checkup login tracker --config .mcp.json
  mcp-checkup login tracker --client-id my-app --port 8976 --no-browser`,
		RunE: func(command *cobra.Command, args []string) error { return l.run(command.Context(), console, args) },
	}
	l.target.add(command)
	flags := command.Flags()
	flags.StringVar(&l.flow.ClientID, "client-id", "",
		"use the client of this `ID` or metadata document URL, and register none; a secret goes in "+clientSecretVariable)
	flags.StringArrayVar(&l.flow.Scopes, "scope", nil, "ask for this `SCOPE`, and not for those that the server names (repeats)")
	flags.Var(wholeNumber(1, "", func(port int) { l.flow.Port = port }), "port", "take the browser's answer at http://127.0.0.1:N/callback (default: a free port)")
	flags.BoolVar(&l.noBrowser, "no-browser", false, "only print the address to open")
	flags.Var(duration(&l.timeout, "SECONDS", "300"), "timeout", "time for the whole login")
	group(command, "Logging in")
	return command
}

func (l *loginCommand) run(ctx context.Context, console *console, args []string) error {
	server, err := l.target.find(ctx, console, args)
	if err != nil {
		return err
	}
	if err := login.CheckAddress(server.Launch.URL); err != nil {
		return fmt.Errorf("%s: %w", server.Name, err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, l.timeout, fmt.Errorf("timed out after %s; try again, or raise --timeout", l.timeout))
	defer cancel()
	flow := &l.flow
	flow.Address, flow.ClientSecret = server.Launch.URL, os.Getenv(clientSecretVariable)
	flow.Show = func(page string) { l.show(console, page) }
	flow.Challenges, flow.Masker, err = collect.Challenges(ctx, server, collect.Options{Version: version.String(), Log: console.log})
	if err == nil {
		err = flow.Run(ctx)
	}
	name := inert.Line(flow.Masker.Text(server.Name))
	if err != nil {
		return fmt.Errorf("cannot log in to %s: %.2000s", name, inert.Line(flow.Masker.Log(err.Error())))
	}
	return console.print("Logged in to " + inert.ForLog(name) + ".\n")
}

func (l *loginCommand) show(console *console, page string) {
	console.notice("To log in, open this address in a browser on this machine:")
	console.notice("%s", page)
	if l.noBrowser {
		return
	}
	if err := login.OpenBrowser(page); err != nil {
		console.notice("no browser was opened: %v; open the address yourself, or set BROWSER", err)
	}
}

func newLogout(console *console) *cobra.Command {
	var target loginTarget
	command := &cobra.Command{
		Use:   "logout SERVER",
		Short: "Remove a server's stored token",
		Long:  "Remove a server's stored token, by its URL or its configured name.\nThe authorization server is not told: revoke the access there.",
		RunE: func(command *cobra.Command, args []string) error {
			server, err := target.find(command.Context(), console, args)
			if err != nil {
				return err
			}
			name := inert.ForLog(inert.Line(server.Name))
			switch removed, err := login.Forget(command.Context(), server.Launch.URL); {
			case err != nil:
				return err
			case !removed:
				return console.print("There is no login to " + name + ".\n")
			}
			return console.print("Logged out of " + name + ".\n")
		},
	}
	target.add(command)
	return command
}

// loginTarget finds the one remote server that an argument means.
type loginTarget struct{ sources sourceFlags }

func (t *loginTarget) add(command *cobra.Command) {
	command.Flags().SortFlags = false
	command.Flags().StringArrayVar(&t.sources.configs, "config", nil, "look for the name in this client config `FILE` (repeats)")
	t.sources.trust.add(command)
	group(command, groupSources)
}

func (t *loginTarget) find(ctx context.Context, console *console, args []string) (*discover.Server, error) {
	switch {
	case len(args) != 1 || strings.TrimSpace(args[0]) == "":
		return nil, errors.New("name one server, by its URL or its configured name")
	case !discover.IsURL(args[0]):
		t.sources.servers = args
	case len(t.sources.configs) > 0:
		return nil, errors.New("--config is where a name is looked up, and a URL needs none; leave one of them out")
	default:
		t.sources.httpURLs = args
	}
	setup, err := findSetup(ctx, console, &t.sources, nil, nil)
	if err != nil {
		return nil, err
	}
	server := setup.servers[0]
	switch {
	case slices.ContainsFunc(setup.servers, func(other *discover.Server) bool { return other.Launch.URL != server.Launch.URL }):
		return nil, fmt.Errorf("several servers have that name; pick one: %s", names(setup.servers))
	case server.Status != "":
		return nil, fmt.Errorf("%s: %s", server.Name, server.Reason)
	case server.Launch.URL == "":
		return nil, fmt.Errorf("%s is started as a command, and only a server with a URL has a login; give it its key in its env", server.Name)
	}
	return server, nil
}
