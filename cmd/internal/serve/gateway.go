package serve

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/gateway"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// readGateway returns a file that can be served, and its servers.
func readGateway(path string, out *console.Console) (file *gatewayfile.File, servers []*discover.Server, err error) {
	if file, err = guard.ReadFile(path, os.LookupEnv); err != nil {
		return nil, nil, err
	}
	if file.Incomplete != nil {
		return nil, nil, &textfile.Error{Path: path, Err: file.Incomplete}
	}
	for _, warning := range file.Warnings {
		out.Warn(path + ": " + warning)
	}
	for _, server := range file.Servers {
		servers = append(servers, server.Resolved)
	}
	return file, servers, nil
}

func (r *run) serveGateway(ctx context.Context) error {
	file, servers, err := readGateway(r.Gateway, r.out)
	if err != nil {
		return err
	}
	if entry := r.ownEntry(); entry != nil {
		for _, server := range servers {
			server.Config.Scope = entry.Config.Scope
		}
	}
	if level := file.LogLevel(); level != hclog.NoLevel && !r.KeepsLogLevel {
		r.out.Log.SetLevel(level)
	}
	options := gateway.Options{File: file, IsShared: r.Listen != "", Identity: Identity(), Log: r.out.Log, Show: r.out.Show}
	if err = r.admit(ctx, servers...); err == nil {
		err = r.addUpstreams(ctx, &options)
	}
	if err != nil {
		return err
	}
	if options.Audit, err = audit.Open(file.Spine.AuditDB); err != nil {
		return err
	}
	defer options.Audit.Close()
	if options.Guard, err = guard.ForGateway(r.policy, file, options.Audit, r.out.Log); err != nil {
		return err
	}
	defer launch.AdoptOrphans()()
	running, err := gateway.Start(options)
	if err != nil {
		return err
	}
	defer running.Close()
	return r.listen(ctx, running.Open)
}

// Identity is what our servers say of themselves.
func Identity() wire.Identity { return wire.Identity{Name: "mcp-checkup", Version: version.String()} }

// addUpstreams leaves out the servers that were denied. The others share one verdict.
func (r *run) addUpstreams(ctx context.Context, options *gateway.Options) error {
	var declared []engine.Source
	for _, server := range options.File.Servers {
		if server.Resolved.Status != "" {
			continue
		}
		upstream, err := r.reach(ctx, server.Resolved)
		if err != nil {
			return err
		}
		options.Upstreams, declared = append(options.Upstreams, gateway.Upstream{Upstream: upstream, Configured: server}), append(declared, upstream.Source(nil))
	}
	if r.checks == nil {
		return nil
	}
	options.Live = r.newLive(declared...)
	for i, upstream := range options.Upstreams {
		timeout := max(r.ListTimeout, upstream.Configured.Timeout.Duration())
		options.Upstreams[i].Policy = &proxy.Policy{Live: options.Live, Server: i, Source: upstream.Source, Timeout: timeout}
	}
	return nil
}

// CheckGateway validates a gateway's file, and scans its servers, each of which must be reached.
func CheckGateway(ctx context.Context, path string, options *checkup.Options, out *console.Console) (*checkup.Result, error) {
	file, _, err := readGateway(path, out)
	if err != nil {
		return nil, err
	}
	var longest time.Duration
	for _, server := range file.Servers {
		if longest = max(longest, server.Timeout.Duration()); server.Resolved.Launch.MayInstallFirst() {
			longest = max(longest, time.Minute)
		}
	}
	options.Sources.Timeout, options.Gates.OnUnreachable = cmp.Or(options.Sources.Timeout, longest), new(true)
	policy, err := checkup.Open(ctx, options, out)
	if err != nil {
		return nil, err
	}
	defer policy.Close()
	return policy.ForServers(serversOf(file)).Run(ctx)
}
