package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func serveCommand(c *command) {
	c.Use, c.Short = "serve --wrap COMMAND | --wrap URL | --gateway FILE", "Serve one server trimmed, or many behind a gateway"
	c.Long = `Stand between a client and one server. The tool list is trimmed and filtered,
and all else passes through. Your settings and pins hold, as do --policy and
--baseline: each list is judged, and what fails cannot be seen or called.

With --gateway, serve all the servers of a file as one, with guards on each call
and an audit. mcp-checkup gateway init writes that file.`
	c.Example = `  mcp-checkup serve --wrap 'npx -y @modelcontextprotocol/server-memory'
  mcp-checkup serve --deny-tools write_file --wrap -- mcp-server-filesystem /tmp
  mcp-checkup serve --sandbox-write ~/notes --wrap -- npm:some-server ~/notes
  mcp-checkup serve --wrap https://example.com/mcp --baseline pins.json
  mcp-checkup serve --gateway spine.toml --policy ./policy`
	options := c.addServing()
	c.runs(func(ctx context.Context, args []string) error {
		serving := options(args, c.ArgsLenAtDash() == 0)
		if flag := c.given([]string{groupWrapped, groupTrimming}); serving.Gateway != "" && flag != "" {
			return fmt.Errorf("--%s is for one wrapped server; with --gateway, say that in the file", flag)
		}
		if serving.Gateway != "" && len(args) > 0 {
			return fmt.Errorf("--gateway takes one file, and no command; put the server into %s", serving.Gateway)
		}
		if serving.OnDemand.AlwaysInclude != nil && serving.OnDemand.Mode == "" {
			return errors.New("--always-include has no effect while every tool is listed; add --on-demand search or names")
		}
		return serve.Run(ctx, serving, &c.Options, c.out)
	})
}

// argumentsFollow is the value of a bare --wrap. No command can have that name.
const argumentsFollow = "."

// addServing returns a function that completes the options with what is left of the command line.
func (c *command) addServing() func(words []string, followDashes bool) *serve.Options {
	flags, options := c.Flags(), &serve.Options{}
	wrapped := &options.Wrapped
	target := flags.String("wrap", "", "the server: a `COMMAND` line, a command after --, or a URL")
	flags.Lookup("wrap").NoOptDefVal = argumentsFollow
	flags.StringVar(&wrapped.Name, "name", "", "the server's `NAME` in pins, waivers and the log")
	flags.StringArrayVar(&wrapped.Env, "env", nil, "set `NAME=value` for the command; in a sandbox, NAME alone passes it on (repeats)")
	flags.StringArrayVar(&wrapped.Headers, "header", nil, "send `'Name: value'` to the URL (repeats)")
	flags.StringArrayVar(&wrapped.HeaderVariables, "header-from-env", nil,
		"send the header `NAME` from the variable of that name; also NAME=VARIABLE or 'NAME=Bearer VARIABLE' (repeats)")
	flags.BoolVar(&wrapped.IsSSE, "legacy-sse", false, "the URL speaks the SSE transport of 2024; do not try the newer one")
	sandbox := c.addSandbox()
	c.group(groupWrapped)
	flags.Var(filePath(&options.Gateway), "gateway", "serve the servers of this TOML `FILE` as one")
	flags.StringVar(&options.Listen, "listen", "",
		"serve Streamable HTTP at `[HOST:]PORT`, not stdio; beyond loopback, set "+serve.TokenVariable)
	c.group("Serving")

	c.addShape(&options.Shape)
	isTrimmed := true
	for _, flag := range [][2]string{{"trim", "trim the tools, as is the default"}, {"no-trim", "serve the definitions as they are"}} {
		flags.BoolFunc(flag[0], flag[1], func(text string) error { // the later one wins
			isOn, err := strconv.ParseBool(text)
			isTrimmed = isOn == (flag[0] == "trim")
			return err
		})
	}
	onDemand := &options.OnDemand
	onDemand.MaxTools = 5
	modes := []string{gatewayfile.Search, gatewayfile.Names}
	c.addChoice("on-demand", "MODE", "list a search in place of the tools, or only their names", modes,
		func(mode string) { onDemand.Mode = mode })
	flags.Var(toolNames(&onDemand.AlwaysInclude), "always-include", "with --on-demand, list these tools whole (repeats)")
	flags.Var(wholeNumber(1, "", func(limit int) { onDemand.ResultTokens = limit }), "max-result-tokens",
		"cut a result after N tokens, and let the model read on")
	c.group(groupTrimming)

	c.addSeverity(&options.BlockSeverity, "block-severity", "withhold what has a finding at or above this level (default high)")
	flags.Var(duration(&options.ListTimeout, "SECONDS", "60"), "timeout", "time for the server's lists, when they are judged")
	c.addTrust()
	c.addLabels()
	c.addChecks()
	c.addBaseline()
	return func(words []string, followDashes bool) *serve.Options {
		if *target != "" && *target != argumentsFollow {
			words = append([]string{*target}, words...)
		} else if len(words) == 1 && followDashes && !discover.IsURL(words[0]) {
			words = []string{launch.Join(words)} // after --, a space is part of the program's path
		}
		if wrapped.Words, wrapped.Sandbox = words, sandbox(); !isTrimmed {
			options.Shape.Level = trim.Off
		}
		// Each of these would do nothing unless the checks run.
		checkFlags := []string{"policy", "baseline", "block-severity", "only-check", "verification-key"}
		options.AsksForChecks = slices.ContainsFunc(checkFlags, flags.Changed)
		options.KeepsLogLevel = flags.Changed("log-level")
		return options
	}
}

// addSandbox returns a function that gives what the flags ask for, or nil. A grant asks for the sandbox, whatever else is said.
func (c *command) addSandbox() func() *sdk.Sandbox {
	flags, box := c.Flags(), &sdk.Sandbox{}
	isAsked := flags.Bool("sandbox", false, "confine the command: none of your files, variables or network, but for these:")
	flags.StringArrayVar(&box.Read, "sandbox-read", nil, "confine it, and let it read `PATH` (repeats)")
	flags.StringArrayVar(&box.Write, "sandbox-write", nil, "confine it, and let it read and change `PATH` (repeats)")
	flags.StringArrayVar(&box.Hosts, "sandbox-host", nil, "confine it, and let it reach `HOST[:PORT]` or *.DOMAIN (repeats)")
	flags.Var(wholeNumber(1, "", func(limit int) { box.MemoryMB = min(limit, math.MaxInt32) }), "sandbox-memory",
		"confine it, to N MiB of memory")
	return func() *sdk.Sandbox {
		if *isAsked || len(box.Read)+len(box.Write)+len(box.Hosts) > 0 || box.MemoryMB > 0 {
			return box
		}
		return nil
	}
}

// parseServe is a [serve.Parser].
func parseServe(args []string) *serve.Options {
	c := &command{Command: &cobra.Command{}}
	options, flags := c.addServing(), c.Flags()
	if flags.String("log-level", "", ""); flags.Parse(args) != nil || flags.Arg(0) != "serve" {
		return nil
	}
	return options(flags.Args()[1:], c.ArgsLenAtDash() == 1)
}
