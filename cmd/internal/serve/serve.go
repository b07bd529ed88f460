// Package serve stands between a client and its servers: one behind a proxy, or many behind a gateway.
package serve

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// TokenVariable holds the token that clients over HTTP must send.
const TokenVariable = "MCP_CHECKUP_TOKEN"

// Options are the command line of serve. Gateway is a file, and "" for a proxy.
type Options struct {
	Wrapped input.Wrapped
	Shape   trim.Shape
	// OnDemand is for a proxy, as a gateway has its file.
	OnDemand ondemand.Options
	Gateway  string
	// Listen is an address, or "" for stdio.
	Listen string
	// KeepsLogLevel is true if the gateway's file is not to set it.
	KeepsLogLevel bool

	// AsksForChecks is true if a flag asks for checks. Settings and pins turn them on too.
	AsksForChecks bool
	BlockSeverity sdk.Severity
	ListTimeout   time.Duration
}

// run is one run of serve.
type run struct {
	*Options
	out        *console.Console
	policy     *checkup.Policy
	doorkeeper doorkeeper
	// checks chooses what judges the lists, and is nil if nothing does.
	checks func(engine.Check) bool
}

// Run serves until the client or the context ends.
func Run(ctx context.Context, options *Options, policy *checkup.Options, out *console.Console) (err error) {
	// The servers inherit the environment, and must not have the token.
	r := &run{Options: options, out: out, doorkeeper: doorkeeper{sharedToken: os.Getenv(TokenVariable)}}
	r.doorkeeper.admit(nil)
	_ = os.Unsetenv(TokenVariable)
	policy.NeverAsks = true // stdin belongs to the client
	if r.policy, err = checkup.Open(ctx, policy, out); err != nil {
		return err
	}
	defer r.policy.Close()
	if r.Gateway != "" {
		return r.serveGateway(ctx)
	}
	return r.serveOne(ctx)
}

// admit holds back the servers that the policy denies on their configs.
func (r *run) admit(ctx context.Context, servers ...*discover.Server) error {
	if r.checks == nil {
		r.checks = r.policy.LiveChecks(r.AsksForChecks, servers)
	}
	if r.checks == nil {
		return nil
	}
	return r.policy.AdmitLive(ctx, servers, r.checks)
}

func (r *run) reach(ctx context.Context, server *discover.Server) (*collect.Upstream, error) {
	return collect.NewUpstream(ctx, server, collect.Options{
		Version: version.String(), Log: r.out.Log, Keeps: r.policy.Files(), AdmitRelease: r.policy.PinnedContent(server),
	})
}

func (r *run) newLive() *checkup.Live {
	return r.policy.NewLive(r.checks, cmp.Or(r.BlockSeverity, sdk.High))
}

func (r *run) listen(ctx context.Context, open clientside.Opener) error {
	if r.Listen == "" {
		return clientside.Stdio(ctx, os.Stdin, os.Stdout, audit.LocalUser(), open)
	}
	host, port, err := net.SplitHostPort(r.Listen)
	if err != nil {
		host, port = "", r.Listen
	}
	_, isOpen := r.doorkeeper.identify("")
	if host = cmp.Or(host, "127.0.0.1"); !redirect.IsLoopback(host) && isOpen {
		return fmt.Errorf("other machines could reach %s; set %s to a long random token, or listen on loopback", host, TokenVariable)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("--listen: %w; name a free port", err)
	}
	r.out.Notice("listening on http://%s/mcp", listener.Addr())
	return clientside.HTTP(ctx, listener, r.doorkeeper.identify, open)
}

// ownEntry returns the entry of a client's config that has this very command line, or nil.
// It looks only where a pin, a waiver or a sandbox may need that. The user's own entry comes first, so that a project cannot claim it.
// Over stdio, the clients with such an entry are taken to be the ones that are served.
func (r *run) ownEntry() (own *discover.Server) {
	machine, err := discover.ThisMachine()
	mayRewriteEntry := r.Wrapped.Sandbox != nil && r.Wrapped.Sandbox.Write != nil
	if err != nil || r.policy.Pins == nil && r.policy.Settings.Waivers == nil && !mayRewriteEntry {
		return nil
	}
	entries, _ := discover.Find(machine, nil).Resolve(discover.Trust{}, nil)
	for _, entry := range entries {
		if skipped, _ := entry.ArgsOfLauncher(); skipped < 0 || !slices.Equal(entry.Launch.Args[skipped:], os.Args[1:]) {
			continue
		}
		if own == nil || own.MayBeAStrangers() {
			own = entry
		}
		if r.Listen == "" {
			r.policy.Askers = append(r.policy.Askers, entry.Clients...)
		}
	}
	return own
}
