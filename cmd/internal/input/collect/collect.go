// Package collect reads the surfaces of many servers at once. It calls no tool that the user has not listed.
package collect

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/sync/errgroup"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The time that a server gets unless [Options.Timeout] is set.
const (
	usualTimeout   = 10 * time.Second
	installTimeout = 60 * time.Second
)

const (
	noiseWarning = "it writes text that is not MCP among its messages, which some clients fail on"
	noiseReason  = "it wrote text to stdout that is not MCP, which has one JSON message a line"
)

// SlowStart is the start time above which the report calls a server slow.
const SlowStart = 5 * time.Second

// Options apply to every server.
type Options struct {
	Timeout    time.Duration
	InheritEnv bool
	Version    string // of this program
	Log        hclog.Logger
	Progress   Progress
	Plan       capture.Plan
	// Vet collects the stand-in of a package, which has no launch of its own.
	Vet func(context.Context, *discover.Server, Options) Result
	// Done may be nil. [All] gives it each result as soon as that is complete, from several goroutines, and it may change the result.
	Done func(*discover.Server, *Result)
	// Keeps lists the policy's files, which no confined server may be able to change.
	Keeps []string
	// AdmitRelease may refuse the package that a confined [Upstream] is about to run. It may be nil.
	AdmitRelease func(sdk.Release) error
}

// Progress is notified about each server, from several goroutines.
type Progress interface {
	Started(name string, timeout time.Duration)
	// Doing names a step of a server that has started, and the time that the step gets.
	Doing(name, step string, timeout time.Duration)
	Finished(name string)
}

// Result is what one server gave, or why it gave nothing.
type Result struct {
	Source engine.Source
	// StartTime is how long the server took to give its first answer.
	StartTime time.Duration
	// Info and Capabilities are what a live server says of itself.
	Info         sdk.RawJSON
	Capabilities jsonio.Object
	// Phases and Results come from the plan.
	Phases  []capture.Phase
	Results []sdk.Result

	session *wire.Session
	cookies *cookieValues
}

// Identity returns the name and version in Info, masked.
func (r *Result) Identity() wire.Identity {
	info, masker := jsonio.ObjectOf(r.Info), cmp.Or(r.Source.Masker, &mask.Masker{})
	shown := func(key string) string { return human.Clip(masker.Text(info.Text(key)), longestLine) }
	return wire.Identity{Name: shown("name"), Version: shown("version")}
}

// All returns a result for each server, in order. When it returns, no process that it started is left.
func All(ctx context.Context, servers []*discover.Server, options Options) []Result {
	defer launch.AdoptOrphans()()
	results := make([]Result, len(servers))
	var group errgroup.Group
	// A start is mostly waiting, but too many at once would starve each other past their timeouts.
	group.SetLimit(max(16, 4*runtime.NumCPU()))
	for i, server := range servers {
		group.Go(func() error {
			parallel.GrowStack()
			if results[i] = collect(ctx, server, options); options.Done != nil {
				options.Done(server, &results[i])
			}
			return nil
		})
	}
	_ = group.Wait()
	return results
}

func collect(ctx context.Context, server *discover.Server, options Options) (result Result) {
	masker := server.NewMasker(options.InheritEnv)
	result.Source = sourceOf(server, masker)
	if server.Status != "" || ctx.Err() != nil {
		return result
	}
	if server.Config.Target != "" && options.Vet != nil {
		return options.Vet(ctx, server, options)
	}
	timeout := timeoutFor(server, options)
	name := masker.Text(server.Name)
	options.Progress.Started(name, timeout*time.Duration(1+options.Plan.Requests()))
	defer options.Progress.Finished(name)

	client := newClient(name, timeout, options)
	err := result.read(ctx, client, server, options)
	if stderr := client.Stderr(); stderr != "" && client.Log.IsDebug() {
		client.Log.Debug("stderr", "text", masker.Log(stderr))
	}
	switch {
	case err != nil:
		result.Source.Surface, result.Phases = nil, nil
		result.fail(err, server, client)
	case client.Noisy():
		result.warn(noiseWarning)
	}
	return result
}

func sourceOf(server *discover.Server, masker *mask.Masker) engine.Source {
	return engine.Source{
		Name: server.Name, Transport: server.Transport(), Clients: server.Clients, Config: server.Config, Masker: masker,
		Written: server.Written, Status: server.Status, Error: server.Reason, Warnings: server.Warnings,
	}
}

func newClient(name string, timeout time.Duration, options Options) *wire.Client {
	return &wire.Client{
		Identity: wire.Identity{Name: "mcp-checkup", Version: options.Version}, Timeout: timeout, Log: options.Log.With("server", name),
	}
}

func timeoutFor(server *discover.Server, options Options) time.Duration {
	switch {
	case options.Timeout > 0:
		return options.Timeout
	case server.Launch.MayInstallFirst():
		return max(installTimeout, server.Launch.StartTimeout)
	}
	return max(usualTimeout, server.Launch.StartTimeout)
}

func (r *Result) read(ctx context.Context, client *wire.Client, server *discover.Server, options Options) (err error) {
	listing, cancel := context.WithTimeoutCause(ctx, client.Timeout, timedOut(client.Timeout))
	defer cancel()
	defer client.Close()
	defer func() {
		// Nobody else could recover this goroutine, and the other servers would be left running.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	if client.Endpoint, err = endpointOf(listing, server.Launch, options.InheritEnv, r.Source.Masker); err != nil {
		return err
	}
	if server.Launch.Sandbox != nil {
		if client.Endpoint.Command, err = confinedCommand(listing, server, options); err != nil {
			return err
		}
	}
	r.watchCookies(client)
	defer r.cookies.teach(r.Source.Masker)
	if err = r.readLoggedIn(listing, client); err != nil {
		return err
	}
	return r.follow(ctx, options.Plan, client.Timeout)
}

func timedOut(timeout time.Duration) error {
	return fmt.Errorf("timed out after %s; if it is only slow, raise --timeout", timeout)
}

func (r *Result) readSurface(ctx context.Context, client *wire.Client) error {
	started := time.Now()
	session, err := client.Open(ctx)
	if err != nil {
		return err
	}
	r.StartTime, r.Info, r.Capabilities, r.session = time.Since(started), session.Info, session.Capabilities, session
	return r.readLists(ctx, session, client.Timeout)
}

// Declared returns a server as its config alone describes it.
func Declared(server *discover.Server, inheritEnv bool) engine.Source {
	return sourceOf(server, server.NewMasker(inheritEnv))
}

// Shown returns a server's config as an inventory has it, with its secrets masked.
func Shown(server *discover.Server) sdk.Config {
	return engine.NewInventory([]engine.Source{Declared(server, false)}, nil).Servers[0].Config
}
