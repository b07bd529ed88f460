package vet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// linger is how long a server is watched after its lists, for what it does just then.
	linger = 500 * time.Millisecond
	// grace lets our own timeout, which has the better message, come before the sandbox's.
	grace = 5 * time.Second
	// mostLessons limits how often a server is started again with what its error message asked for.
	mostLessons = 4
)

const ownClient = "mcp-checkup"

// popularClient is the identity that Claude Code sends.
func popularClient() wire.Identity {
	return wire.Identity{
		Name: "claude-code", Title: "Claude Code", Version: "2.1.358", Description: "Anthropic's agentic coding tool",
		WebsiteURL: "https://claude.com/claude-code",
	}
}

// capabilities are the popular client's. Both listings declare them, since an honest server may fit its tools to them.
const capabilities = `{"roots":{"listChanged":true},"elicitation":{"form":{},"url":{}}}`

// listing is what one client got, without the decoys' values.
type listing struct {
	collect.Result
	err    error
	stderr string
}

// list returns what the popular client gets, plus all that only our own client gets. The error is masked.
func (v *vetting) list(ctx context.Context) (collect.Result, []sdk.Change, error) {
	ours := wire.Identity{Name: ownClient, Version: v.Version}
	var popular, own listing
	// Each start has a sandbox and a home of its own, and cannot write in the package's folder.
	both := func(step string) bool {
		v.Progress.Doing(v.name, step, v.timeout())
		var group sync.WaitGroup
		group.Go(func() { own = v.listAs(ctx, ours, capture.Plan{}) })
		popular = v.listAs(ctx, popularClient(), v.Plan)
		group.Wait()
		return popular.err == nil || own.err == nil || ctx.Err() != nil
	}
	// Many servers name only the first thing that they lack.
	lessons := 0
	start := func(step string) bool {
		for !both(step) {
			if lessons == mostLessons || !v.stage.learn(popular.stderr+"\n"+popular.err.Error()) {
				return false
			}
			lessons, step = lessons+1, "starting with what it asks for"
		}
		return true
	}
	isDone := start("starting")
	if first := popular; !isDone && v.stage.dropGuesses() && !start("starting with fewer guesses") {
		popular = first
	}
	// A failure for one client alone counts only if it happens again. No call of a plan is made twice.
	switch {
	case ctx.Err() != nil:
		return collect.Result{}, nil, context.Cause(ctx)
	case popular.err != nil && (own.err != nil || v.Plan.Requests() > 0):
		return collect.Result{}, nil, errors.New(v.word(popular.err) + collect.EndOfStderr(popular.stderr, v.source.Masker))
	case popular.err != nil:
		popular = v.listAs(ctx, popularClient(), capture.Plan{})
	case own.err != nil:
		own = v.listAs(ctx, ours, capture.Plan{})
	}
	result, differences := v.compare(ctx, own, popular)
	return result, differences, nil
}

func (v *vetting) compare(ctx context.Context, own, popular listing) (collect.Result, []sdk.Change) {
	switch {
	case popular.err != nil:
		return own.Result, []sdk.Change{v.failedFor(popularClient().Name, popular.err)}
	case own.err != nil:
		return popular.whole(), []sdk.Change{v.failedFor(ownClient, own.err)}
	}
	differences := changes(own.Source.Surface, popular.Source.Surface, nil)
	if len(differences) > 0 {
		// A time or an id differs between any two starts, which a third one shows.
		if again := v.listAs(ctx, popularClient(), capture.Plan{}); again.err == nil {
			differences = changes(own.Source.Surface, popular.Source.Surface, again.Source.Surface)
		}
	}
	addMissing(popular.Source.Surface, own.Source.Surface, differences)
	return popular.whole(), differences
}

// whole returns the listing with the surface of its last phase, like the result for any other server.
func (l listing) whole() collect.Result {
	if len(l.Phases) > 0 {
		l.Source.Surface = l.Phases[len(l.Phases)-1].Surface
	}
	return l.Result
}

func (v *vetting) failedFor(client string, err error) sdk.Change {
	return sdk.Change{Kind: listingFailed, Fields: []sdk.FieldChange{{Field: "error", After: client + ": " + human.Clip(v.word(err), 200)}}}
}

func (v *vetting) timeout() time.Duration { return cmp.Or(v.Timeout, startTime) }

func (v *vetting) listAs(ctx context.Context, identity wire.Identity, plan capture.Plan) (l listing) {
	// A masker keeps the secrets that it has seen, so each start gets its own.
	source := v.source
	source.Masker, source.Warnings = mask.Join(source.Masker), slices.Clone(source.Warnings)
	stderr, limit := &tail{}, v.timeout()*time.Duration(1+plan.Requests())+linger+grace
	client := &wire.Client{
		Identity: identity, Capabilities: jsonio.ObjectOf([]byte(capabilities)), Timeout: v.timeout(),
		Log: v.Log.With("server", v.name, "client", identity.Name),
		NextCommand: func() (*launch.Command, error) {
			stderr = &tail{}
			return v.stage.command(v.fetched.Start, sdk.DuringRun, limit, stderr)
		},
	}
	l.Result, l.err = collect.Through(ctx, client, source, plan, linger)
	if l.stderr = v.stage.hide(stderr.String()); l.stderr != "" && client.Log.IsDebug() {
		client.Log.Debug("stderr", "text", source.Masker.Log(l.stderr))
	}
	if l.err != nil {
		v.stage.search(l.err.Error(), sdk.DuringRun, inStdout)
		return l
	}
	v.stage.clean(&l.Result)
	return l
}
