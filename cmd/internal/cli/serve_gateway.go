package cli

import (
	"context"
	"fmt"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/gateway"
)

func (s *serveCommand) runGateway(ctx context.Context, console *console, command *cobra.Command, args []string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if heading := flag.Annotations[groupAnnotation]; heading != nil && (heading[0] == groupWrapped || heading[0] == groupTrimming) {
			err = fmt.Errorf("--%s is for one wrapped server; with --gateway, say that in the file", flag.Name)
		}
	})
	if err == nil && len(args) > 0 {
		err = fmt.Errorf("--gateway takes one file, and no command; put the server into %s", s.gatewayFile)
	}
	if err != nil {
		return err
	}
	file, err := readGatewayFile(console, s.gatewayFile)
	if err != nil {
		return err
	}
	if level := file.LogLevel(); level != hclog.NoLevel && !command.Flags().Changed("log-level") {
		console.log.SetLevel(level)
	}
	options := gateway.Options{
		File: file, IsShared: s.listen.address != "", Identity: wire.Identity{Name: "mcp-checkup", Version: version.String()},
		Log: console.log, Show: console.checkLog,
	}
	policy, err := s.guard.load(ctx, console, command)
	if err != nil {
		return err
	}
	defer policy.close()
	options.JudgeCall = policy.callJudge()
	for _, server := range file.Servers {
		next := gateway.Upstream{}
		if next.Upstream, err = collect.NewUpstream(ctx, server.Resolved, collect.Options{Version: version.String(), Log: console.log}); err == nil {
			next.Policy, err = policy.listPolicy(next.Upstream, max(s.timeout, server.Timeout.Duration()))
		}
		if err != nil {
			return err
		}
		options.Upstreams = append(options.Upstreams, next)
	}
	if options.Audit, err = audit.Open(file.Spine.AuditDB); err != nil {
		return err
	}
	defer options.Audit.Close()

	defer launch.AdoptOrphans()()
	running, err := gateway.Start(options)
	if err != nil {
		return err
	}
	defer running.Close()
	return s.listen.serve(ctx, console, running.Open)
}
