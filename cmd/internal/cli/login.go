package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/login"
)

// clientSecretVariable is used in place of a flag, because other users can see a command line.
const clientSecretVariable = "MCP_CHECKUP_CLIENT_SECRET"

func loginCommand(c *command) {
	c.Use, c.Short = "login SERVER", "Log in to a server that demands OAuth"
	c.Long = "Log in to a server that demands OAuth, by its URL or its configured name.\n" +
		"scan, weigh and inventory then use the token, which only you can read."
	c.Example = `  mcp-checkup login https://example.com/mcp
  mcp-checkup login tracker --config .mcp.json
  mcp-checkup login tracker --client-id my-app --port 8976 --no-browser`
	flags, flow, timeout := c.Flags(), &login.Flow{}, 5*time.Minute
	c.addRemote()
	c.addPacks()
	flags.StringVar(&flow.ClientID, "client-id", "",
		"use the client of this `ID` or metadata document URL, and register none; a secret goes in "+clientSecretVariable)
	flags.StringArrayVar(&flow.Scopes, "scope", nil, "ask for this `SCOPE`, and not for those that the server names (repeats)")
	flags.Var(wholeNumber(1, "", func(port int) { flow.Port = port }), "port",
		"take the browser's answer at http://127.0.0.1:N/callback (default: a free port)")
	flags.Var(&flagValue{kind: "URL", set: func(text string) (err error) {
		flow.Redirect, err = login.ParseRedirect(text)
		return err
	}}, "redirect-uri", "take the browser's answer at this loopback address, if the provider allows no other")
	noBrowser := flags.Bool("no-browser", false, "only print the address to open")
	flags.Var(duration(&timeout, "SECONDS", "300"), "timeout", "time for the whole login")
	c.group("Logging in")
	flow.Show = func(page string) {
		c.out.Show("To log in, open this address in a browser on this machine:")
		if c.out.Show(page); *noBrowser {
			return
		}
		if err := login.OpenBrowser(page); err != nil {
			c.out.Notice("no browser was opened: %v; open the address yourself, or set BROWSER", err)
		}
	}
	c.runs(func(ctx context.Context, args []string) error {
		if flow.Redirect != nil && flow.Port != 0 {
			return errors.New("--redirect-uri holds the port; leave out --port")
		}
		server, err := checkup.FindRemote(ctx, &c.Options, c.out, args, true)
		if err != nil {
			return err
		}
		if err := login.CheckAddress(server.Launch.URL); err != nil {
			return fmt.Errorf("%s: %w", server.Name, err)
		}
		ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s; try again, or raise --timeout", timeout))
		defer cancel()
		flow.Address, flow.ClientSecret = server.Launch.URL, os.Getenv(clientSecretVariable)
		flow.ConfiguredRedirect = server.LoginRedirect
		collecting := collect.Options{Version: version.String(), Log: c.out.Log}
		if flow.Challenges, flow.Masker, err = collect.Challenges(ctx, server, collecting); err == nil {
			err = flow.Run(ctx)
		}
		name := inert.Line(flow.Masker.Text(server.Name))
		if err != nil {
			return fmt.Errorf("cannot log in to %s: %.2000s", name, inert.Line(flow.Masker.Log(err.Error())))
		}
		return c.out.Printf("Logged in to %s.\n", name)
	})
}

func logoutCommand(c *command) {
	c.Use, c.Short = "logout SERVER", "Remove a server's stored token"
	c.Long = "Remove a server's stored token, by its URL or its configured name.\n" +
		"The authorization server is not told: revoke the access there."
	c.addRemote()
	c.runs(func(ctx context.Context, args []string) error {
		server, err := checkup.FindRemote(ctx, &c.Options, c.out, args, false)
		if err != nil {
			return err
		}
		switch removed, err := login.Forget(ctx, server.Launch.URL); {
		case err != nil:
			return err
		case !removed:
			return c.out.Printf("There is no login to %s.\n", inert.Line(server.Name))
		}
		return c.out.Printf("Logged out of %s.\n", inert.Line(server.Name))
	})
}

func (c *command) addRemote() {
	c.Flags().StringArrayVar(&c.Sources.Configs, "config", nil, "look for the name in this client config `FILE` (repeats)")
	c.addTrust()
	c.group(groupSources)
}
