package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func (r *run) serveOne(ctx context.Context) error {
	server, err := r.Wrapped.Server(os.LookupEnv)
	if err != nil {
		return err
	}
	r.identify(server)
	if err := r.admit(ctx, server); err != nil {
		return err
	}
	if server.Status != "" {
		r.out.Fail(fmt.Errorf("%s: %s", server.Name, server.Reason))
		return checkup.HasFindings
	}
	upstream, err := r.reach(ctx, server)
	if err != nil {
		return err
	}
	defer launch.AdoptOrphans()()
	err = r.listen(ctx, ondemand.Around(func(_ string, send clientside.Send) (clientside.Session, error) {
		link, err := upstream.LinkOptions(ctx, r.out.Show)
		if err != nil {
			return nil, notOpened{errors.New(upstream.Explain(err))}
		}
		proxying := proxy.Options{Link: link, Shape: r.Shape, Mask: upstream.Mask, Policy: r.policyOfSession(upstream)}
		session, err := proxy.Open(proxying, send)
		if err != nil {
			return nil, notOpened{errors.New(upstream.Explain(err))}
		}
		return session, nil
	}, r.OnDemand, upstream.Log()))
	if gone, hasEnded := errors.AsType[clientside.SessionEnded](err); hasEnded {
		err = errors.New(upstream.Explain(gone.Cause))
	} else if !errors.As(err, &notOpened{}) {
		return err
	}
	r.out.Fail(err)
	return checkup.Unreachable
}

type notOpened struct{ error }

// policyOfSession gives each client a verdict and a history of its own, as each has its own connection to the server.
func (r *run) policyOfSession(upstream *collect.Upstream) *proxy.Policy {
	if r.checks == nil {
		return nil
	}
	declared := upstream.Source(nil)
	policy := &proxy.Policy{Live: r.newLive(), Source: upstream.Source, Timeout: cmp.Or(r.ListTimeout, time.Minute)}
	policy.Server = policy.Live.Add(declared)
	if calls := guard.ForProxy(r.policy, r.out.Log); calls.JudgesCalls() || calls.JudgesResults() {
		server := &guard.Server{Server: &gatewayfile.Server{Name: declared.Masker.Text(declared.Name)}, Masker: declared.Masker}
		policy.Forward = (&guardedCalls{Guard: calls, server: server, lists: policy}).forward
	}
	return policy
}

// guardedCalls has the policy's checks judge the calls of one client, and their results.
type guardedCalls struct {
	*guard.Guard
	server  *guard.Server
	lists   *proxy.Policy
	history guard.History
}

// forward refuses a call that a gateway would ask the user about, since a proxy adds no request of its own.
func (g *guardedCalls) forward(p *proxy.Proxy, request wire.Message, tool string) {
	refuse := func(reason string) {
		reason = g.server.Masker.Text(reason)
		p.Log.Warn("call refused", "tool", g.server.Masker.Text(tool), "why", reason)
		p.Answer(request.Refusal(wire.CodeInvalidParams, reason))
	}
	// With a repeated key, the checks and the server might each read a different value.
	var params struct {
		Arguments sdk.RawJSON `json:"arguments,case:ignore"`
	}
	if json.Unmarshal(request.Params, &params, jsontext.AllowInvalidUTF8(true)) != nil {
		refuse("no key of a call may be repeated")
		return
	}
	call := &guard.Call{Server: g.server, Name: tool, Facts: g.lists.Live.Facts(g.lists.Server), Arguments: params.Arguments}
	if call.Arguments == nil || string(call.Arguments) == "null" {
		call.Arguments = sdk.RawJSON("{}")
	}
	i := slices.IndexFunc(call.Facts.Tools, func(listed sdk.Tool) bool { return listed.Name == g.server.Masker.Text(tool) })
	call.Facts.Tools, call.Facts.Passages, call.Facts.Hidden = call.Facts.Tools[max(i, 0):i+1], nil, nil
	var decision guard.Decision
	switch request.Method {
	case wire.MethodCallTool:
		decision = g.Decide(context.Background(), call, &g.history)
	case "resources/read":
		g.history.NoteRead(g.server.Name)
	}
	switch {
	case decision.Denial != nil:
		refuse(decision.Denial.Reason)
	case len(decision.Doubts) > 0:
		refuse("this call needs the user's confirmation, which only a gateway can ask for: " + guard.Joined(decision.Doubts).Reason)
	case !g.JudgesResults():
		p.Request(request, p.Answer)
	default:
		p.Request(request, func(reply wire.Message) {
			if review := g.Review(context.Background(), call, request.Method, reply); review.Denial != nil {
				refuse(review.Denial.Reason)
			} else {
				p.Answer(review.Reply.WithNotes(request.Method, review.Notes...))
			}
		})
	}
}

// identify gives a server the name and scope by which a scan knows it, and so its pins. The name of a program, such as npx, tells nothing.
func (r *run) identify(server *discover.Server) {
	var known string
	if entry := r.ownEntry(); entry != nil {
		known, server.Config.Scope = entry.Name, entry.Config.Scope
		if box := server.Launch.Sandbox; box != nil {
			box.Keeps = append(box.Keeps, entry.Config.File)
		}
	} else if r.policy.Pins != nil {
		known = r.policy.Pins.NameOf(collect.Shown(server))
	}
	if known != "" && known != server.Name {
		server.Name, server.Config.Names = cmp.Or(r.Wrapped.Name, known), append(server.Config.Names, known)
	}
}
