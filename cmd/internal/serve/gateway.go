package serve

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit/export"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/gateway"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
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

// gatewayRun is a serving of a gateway's file.
type gatewayRun struct {
	*run
	usage *guard.Usage
	// scope is that of the client's entry for this gateway, or "".
	scope string
	// live is nil while no list is judged.
	live    *checkup.Live
	gateway *gateway.Gateway
	config  *gateway.Config
	events  *export.Exporter
}

func (r *run) serveGateway(ctx context.Context) (err error) {
	g := &gatewayRun{run: r, usage: &guard.Usage{}}
	if entry := r.ownEntry(); entry != nil {
		g.scope = entry.Config.Scope
	}
	first, err := g.prepare(ctx)
	if err != nil {
		return err
	}
	if g.usage.Audit, err = audit.Open(first.File.Spine.AuditDB); err != nil {
		return err
	}
	defer g.usage.Audit.Close()
	g.events = export.New(r.out.Log)
	defer g.events.Close()
	g.events.SendTo(first.File.Destinations)
	g.usage.Audit.OnRecord = g.events.Send
	defer launch.AdoptOrphans()()
	g.gateway, err = gateway.Open(first, gateway.Options{
		Usage: g.usage, Operator: audit.LocalUser(), IsShared: r.Listen != "", Identity: Identity(), Log: r.out.Log, Show: r.out.Show,
	})
	if err != nil {
		return err
	}
	defer g.gateway.Close()
	g.apply(first)

	ctx, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer stop()
	watching.Go(func() { g.reloadOnChange(ctx) })
	return r.listen(ctx, g.gateway.Connect)
}

// prepare reads the file, and does all that can fail. It changes nothing that is being served.
func (g *gatewayRun) prepare(ctx context.Context) (*gateway.Config, error) {
	file, servers, err := readGateway(g.Gateway, g.out)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		server.Config.Scope = cmp.Or(g.scope, server.Config.Scope)
	}
	if err := g.admit(ctx, servers...); err != nil {
		return nil, err
	}
	config, tokens := &gateway.Config{File: file}, &mask.Masker{}
	maskers := []*mask.Masker{tokens}
	for _, server := range file.Servers {
		if server.Resolved.Status != "" {
			continue
		}
		upstream := g.config.Unchanged(server)
		if upstream == nil {
			upstream = &gateway.Upstream{Configured: server}
			if upstream.Upstream, err = g.reach(ctx, server.Resolved); err != nil {
				return nil, err
			}
		}
		config.Upstreams, maskers = append(config.Upstreams, upstream), append(maskers, upstream.Source(nil).Masker)
	}
	for _, user := range append(slices.Clone(file.Users), &gatewayfile.User{Token: g.doorkeeper.sharedToken}) {
		tokens.Learn(TokenVariable, user.Token)
	}
	file.TeachDestinations(tokens)
	if config.Guard, err = guard.ForGateway(g.policy, file, g.usage, g.out.Log); err != nil {
		return nil, err
	}
	// A secret stays one while its server is off, or ends after a change.
	for _, server := range slices.Concat(file.Servers, file.Off) {
		maskers = append(maskers, collect.Declared(server.Resolved, false).Masker)
	}
	if g.config != nil {
		maskers = append(maskers, g.config.Guard.Masker)
	}
	config.Guard.Masker = mask.Join(maskers...)
	config.Digest, config.Packs = g.policy.Digest(file.Text, g.BlockSeverity)
	return config, nil
}

// apply puts a config in force. Its servers share one verdict.
func (g *gatewayRun) apply(next *gateway.Config) {
	if level := next.File.LogLevel(); level != hclog.NoLevel && !g.KeepsLogLevel {
		g.out.Log.SetLevel(level)
	}
	if g.live == nil && g.checks != nil {
		g.live = g.newLive()
		g.live.OnChange, g.live.OnWithheld = g.gateway.Relist, g.gateway.NoteWithheld
	}
	earlier := cmp.Or(g.config, &gateway.Config{}).Upstreams
	for _, upstream := range next.Upstreams {
		if g.live == nil || slices.Contains(earlier, upstream) {
			continue
		}
		timeout := max(g.ListTimeout, upstream.Configured.Timeout.Duration())
		upstream.Policy = &proxy.Policy{Live: g.live, Source: upstream.Source, Timeout: timeout}
		// A changed server keeps its place in the verdict, so that what it withholds of others stays withheld while it starts.
		i := slices.IndexFunc(earlier, func(old *gateway.Upstream) bool { return old.Configured.Name == upstream.Configured.Name })
		if i >= 0 && earlier[i].Policy != nil {
			upstream.Policy.Server = earlier[i].Policy.Server
		} else {
			upstream.Policy.Server = g.live.Add(upstream.Source(nil))
		}
	}
	g.config = next
	g.events.SendTo(next.File.Destinations)
	g.gateway.Apply(next)
	if revoked := g.doorkeeper.admit(next.File.Users); g.Listen != "" {
		g.gateway.Disconnect(revoked)
	}
}

// Identity is what our servers say of themselves.
func Identity() wire.Identity { return wire.Identity{Name: "mcp-checkup", Version: version.String()} }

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
	result, err := policy.ForServers(serversOf(file)).Run(ctx)
	if err != nil || options.Sources.NoConnect {
		return result, err
	}
	var names []string
	for _, server := range result.Inventory.Servers {
		for _, tool := range server.Tools {
			names = append(names, file.NamesOf(server.Name, tool.Name)...)
		}
	}
	for _, warning := range file.Unmatched(names) {
		out.Warn(path + ": " + warning)
	}
	return result, nil
}
