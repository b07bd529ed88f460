package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
)

type serveCommand struct {
	wrap    wrapFlags
	shape   shapeFlags
	guard   guardFlags
	listen  listenFlag
	timeout time.Duration

	gatewayFile string
}

func newServe(console *console) *cobra.Command {
	serve := &serveCommand{}
	command := &cobra.Command{
		Use:   "serve --wrap COMMAND | --wrap URL | --gateway FILE",
		Short: "Serve one server trimmed, or many behind a gateway",
		Long: `Stand between a client and one server. The tool list is trimmed and filtered,
and all else passes through. With --policy, --baseline or --block-severity,
each list is judged as it arrives, and what fails cannot be seen or called.

With --gateway, serve all the servers of a file as one, with guards on each call
and an audit. mcp-checkup gateway init writes that file.`,
		Example: `  mcp-checkup serve --wrap 'npx -y @modelcontextprotocol/server-memory'
  mcp-checkup serve --deny-tools write_file --wrap -- mcp-server-filesystem /tmp
  mcp-checkup serve --wrap https://example.com/mcp --baseline pins.json
  mcp-checkup serve --gateway spine.toml --policy ./policy`,
		RunE: func(command *cobra.Command, args []string) error {
			return serve.run(command.Context(), console, command, args)
		},
	}
	serve.addFlags(command)
	return command
}

func (s *serveCommand) addFlags(command *cobra.Command) {
	s.wrap.add(command)
	command.Flags().Var(filePath(&s.gatewayFile), "gateway", "serve the servers of this TOML `FILE` as one")
	s.listen.add(command)
	s.shape.add(command)
	s.shape.addSwitch(command)
	s.guard.add(command)
	command.Flags().Var(duration(&s.timeout, "SECONDS", "60"), "timeout", "time for the server's lists, when they are judged")
	group(command, "Checks")
}

func (s *serveCommand) run(ctx context.Context, console *console, command *cobra.Command, args []string) error {
	if s.listen.takeToken(); s.gatewayFile != "" {
		return s.runGateway(ctx, console, command, args)
	}
	server, err := s.wrap.server(args, command.ArgsLenAtDash() == 0, os.LookupEnv)
	if err != nil {
		return err
	}
	upstream, err := collect.NewUpstream(ctx, server, collect.Options{Version: version.String(), Log: console.log})
	if err != nil {
		return err
	}
	options := proxy.Options{
		Link: upstream.LinkOptions(func(line string) { console.notice("%s", line) }), Shape: s.shape.shape(), Mask: upstream.Mask,
	}
	policy, err := s.guard.load(ctx, console, command)
	if err != nil {
		return err
	}
	defer policy.close()
	if policy.callJudge() != nil {
		console.notice("warning: checks that judge calls run only with --gateway")
	}
	if options.Policy, err = policy.listPolicy(upstream, cmp.Or(s.timeout, time.Minute)); err != nil {
		return err
	}

	defer launch.AdoptOrphans()()
	err = s.listen.serve(ctx, console, func(send clientside.Send) (clientside.Session, error) {
		session, err := proxy.Open(options, send)
		if err != nil {
			return nil, unreachable{errors.New(upstream.Explain(err))}
		}
		return session, nil
	})
	if gone, ok := errors.AsType[clientside.SessionEnded](err); ok {
		err = unreachable{errors.New(upstream.Explain(gone.Cause))}
	}
	if _, ok := errors.AsType[unreachable](err); ok {
		console.fail(err)
		return exitCode(exitUnreachable)
	}
	return err
}

type unreachable struct{ error }
