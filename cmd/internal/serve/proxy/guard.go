package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Policy judges what a server advertises.
type Policy struct {
	// Judge gets a surface without tools if only its instructions are known so far.
	Judge func(ctx context.Context, surface engine.Surface) (Verdict, error)
	// Timeout bounds the reading of the lists.
	Timeout time.Duration
}

// Verdict names the check that withholds the whole server, or a tool.
type Verdict struct {
	Server string
	Tools  map[string]string
}

// guard lets a request through only after the server's present lists have been judged.
// A request that must wait for that joins a queue, so that the client's order is kept.
type guard struct {
	proxy  *Proxy
	policy Policy
	// surface belongs to whoever works off the queue.
	surface *surface
	working sync.WaitGroup

	mutex   sync.Mutex
	queue   []*waiting
	cleared *clearance // nil if it is out of date
	changed map[string]bool
	// greeting is the last result of initialize or server/discover, and greeted is closed when none is awaited.
	greeting jsonio.Object
	greeted  chan struct{}
	withheld string
}

type waiting struct {
	request     wire.Message
	tool        string
	isWithdrawn bool
	stopReview  func() // set when its turn has come
}

// clearance is a verdict, with the tools that it covers.
type clearance struct {
	Verdict
	listed map[string]bool
}

func newGuard(proxy *Proxy, policy Policy) *guard {
	g := &guard{proxy: proxy, policy: policy, surface: newSurface(), changed: map[string]bool{}, greeted: make(chan struct{})}
	close(g.greeted)
	return g
}

// admit takes any request. tool is set for a call.
func (g *guard) admit(request wire.Message, tool string) {
	switch request.Method {
	case wire.MethodInitialize, wire.MethodDiscover:
		g.greet(request)
		return
	case "ping", "logging/setLevel", wire.MethodListen:
		g.proxy.Request(request, g.proxy.send)
		return
	}
	g.mutex.Lock()
	cleared := g.cleared
	mustWait := len(g.queue) > 0 || !cleared.covers(request, tool)
	if mustWait {
		if g.queue = append(g.queue, &waiting{request: request, tool: tool}); len(g.queue) == 1 {
			g.working.Go(g.workOffQueue)
		}
	}
	g.mutex.Unlock()
	if !mustWait {
		g.decide(request, tool, cleared)
	}
}

// covers is false for a list, which is read anew each time, and for a tool that may have come unannounced.
func (c *clearance) covers(request wire.Message, tool string) bool {
	return c != nil && kindOf(request.Method) == nil && (request.Method != wire.MethodCallTool || c.listed[tool])
}

// withdraw reports whether a cancelled request was still waiting here.
func (g *guard) withdraw(id sdk.RawJSON) bool {
	if id == nil {
		return false
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	i := slices.IndexFunc(g.queue, func(w *waiting) bool { return !w.isWithdrawn && wire.IDKey(w.request.ID) == wire.IDKey(id) })
	if i >= 0 {
		if g.queue[i].isWithdrawn = true; g.queue[i].stopReview != nil {
			g.queue[i].stopReview()
		}
	}
	return i >= 0
}

func (g *guard) workOffQueue() {
	for isEmpty := false; !isEmpty; {
		ctx, stop := context.WithTimeoutCause(context.Background(), g.policy.Timeout, errTooSlow)
		g.mutex.Lock()
		next := g.queue[0]
		next.stopReview = stop
		mustReview := !next.isWithdrawn
		g.mutex.Unlock()
		var cleared *clearance
		var err error
		if mustReview {
			cleared, err = g.review(ctx, next.request, next.tool)
		}
		stop()

		g.mutex.Lock()
		isWithdrawn := next.isWithdrawn
		next.isWithdrawn = true // from here on, a cancellation is for the server
		g.mutex.Unlock()
		switch {
		case isWithdrawn:
		case err != nil:
			g.proxy.send(next.request.Failure(err))
		default:
			g.decide(next.request, next.tool, cleared)
		}

		g.mutex.Lock()
		g.queue = g.queue[1:]
		isEmpty = len(g.queue) == 0
		g.mutex.Unlock()
	}
}

// review reads the lists that the request asks for or that have changed, and has them judged.
func (g *guard) review(ctx context.Context, request wire.Message, tool string) (*clearance, error) {
	g.mutex.Lock()
	greeted := g.greeted
	g.mutex.Unlock()
	select {
	case <-greeted:
	case <-ctx.Done():
	}

	g.mutex.Lock()
	cleared, changed, greeting := g.cleared, g.changed, g.greeting
	g.changed = map[string]bool{}
	g.mutex.Unlock()
	if cleared.covers(request, tool) || cleared != nil && g.surface.hasLaterPage(request) {
		return cleared, nil
	}
	if request.Method == wire.MethodCallTool && cleared != nil {
		changed["tools"] = true
	}
	cleared = nil
	err := g.surface.refresh(ctx, g.proxy, request, greeting, changed)
	if err == nil {
		cleared, err = g.judge(g.surface.Surface)
	}

	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.cleared = cleared; len(g.changed) > 0 {
		g.cleared = nil
	}
	return cleared, err
}

var (
	errTooSlow     = errors.New("it did not answer in time; raise --timeout")
	errCannotJudge = errors.New("mcp-checkup withholds this server, because its checks could not run; its log says why")
)

func (g *guard) judge(surface engine.Surface) (*clearance, error) {
	verdict, err := g.policy.Judge(context.Background(), surface)
	if err != nil {
		g.proxy.Log.Error("the checks could not run, so nothing is let through", "error", err)
		verdict.Server = "the checks could not run"
	}
	g.mutex.Lock()
	g.withheld = verdict.Server
	g.mutex.Unlock()
	if err != nil {
		return nil, errCannotJudge
	}
	cleared := &clearance{verdict, map[string]bool{}}
	for _, definition := range surface.Tools {
		cleared.listed[jsonio.ObjectOf(definition).Text("name")] = true
	}
	return cleared, nil
}

// decide names only the check to the client, as the finding's own words may quote what a model must not read.
func (g *guard) decide(request wire.Message, tool string, cleared *clearance) {
	isCall := request.Method == wire.MethodCallTool
	switch kind := kindOf(request.Method); {
	case kind != nil:
		g.proxy.send(g.serveList(request, kind, cleared))
	case cleared.Server != "":
		g.proxy.warn("request refused", "method", request.Method, "check", cleared.Server)
		g.proxy.send(request.Refusal(wire.CodeInvalidParams, "mcp-checkup withholds this server, because of a finding of check "+cleared.Server))
	case isCall && cleared.Tools[tool] != "":
		g.proxy.warn("call refused", "tool", tool, "check", cleared.Tools[tool])
		g.proxy.send(request.Refusal(wire.CodeInvalidParams, "mcp-checkup withholds this tool, because of a finding of check "+cleared.Tools[tool]))
	case isCall && !cleared.listed[tool]:
		g.proxy.warn("call refused", "tool", tool, "why", "the server does not list it, so it was not judged")
		g.proxy.send(unknownTool(request, tool))
	default:
		g.proxy.Request(request, g.proxy.send)
	}
}
