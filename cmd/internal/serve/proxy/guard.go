package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Policy holds one server to the verdict on it, which another server's lists can change at any time.
type Policy struct {
	Live *checkup.Live
	// Server is its number in the verdict.
	Server int
	// Source returns the server with a surface, as a scan would have it.
	Source func(*engine.Surface) engine.Source
	// Timeout bounds the reading of the lists.
	Timeout time.Duration
	// Forward takes each call that the lists allow and each request for a resource or a task's result.
	// It may refuse it or change its reply. It may be nil.
	Forward func(p *Proxy, call wire.Message, tool string)
}

// Withholds returns the check that withholds a tool as things stand, or "". The tool "" stands for the whole server.
func (p *Policy) Withholds(tool string) (string, error) { return p.Live.Withholds(p.Server, tool) }

// clears is true if the checks have run, and withhold neither the server nor this tool.
func (p *Policy) clears(tool string) bool {
	ofServer, serverErr := p.Withholds("")
	ofTool, toolErr := p.Withholds(tool)
	return ofServer == "" && ofTool == "" && serverErr == nil && toolErr == nil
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
	// isWithheld is by the last judgement, which may be of the greeting alone.
	isWithheld bool
}

type waiting struct {
	request     wire.Message
	tool        string
	isWithdrawn bool
	stopReview  func() // set when its turn has come
}

// clearance holds the tools of the lists that were judged.
type clearance struct{ listed map[string]bool }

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
	surface.Unlisted = slices.Clone(surface.Unlisted)
	err := g.policy.Live.Update(context.Background(), g.policy.Server, g.policy.Source(&surface))
	check, _ := g.policy.Withholds("")
	if g.note(check, err); err != nil {
		return nil, errCannotJudge
	}
	cleared := &clearance{map[string]bool{}}
	for _, definition := range surface.Tools {
		cleared.listed[jsonio.ObjectOf(definition).Text("name")] = true
	}
	return cleared, nil
}

// note takes a verdict on the whole server, and reports whether that is withheld.
func (g *guard) note(check string, err error) bool {
	if err != nil {
		g.proxy.Log.Error("the checks could not run, so nothing is let through", "error", err)
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.isWithheld = check != "" || err != nil
	return g.isWithheld
}

// decide names only the check to the client, as the finding's own words may quote what a model must not read.
func (g *guard) decide(request wire.Message, tool string, cleared *clearance) {
	isCall := request.Method == wire.MethodCallTool
	ofServer, serverErr := g.policy.Withholds("")
	ofTool, toolErr := g.policy.Withholds(tool)
	switch kind := kindOf(request.Method); {
	case serverErr != nil || toolErr != nil:
		g.proxy.send(request.Failure(errCannotJudge))
	case kind != nil:
		g.proxy.send(g.serveList(request, kind, ofServer != ""))
	case ofServer != "":
		g.proxy.warn("request refused", "method", request.Method, "check", ofServer)
		g.proxy.send(request.Refusal(wire.CodeInvalidParams, "mcp-checkup withholds this server, because of a finding of check "+ofServer))
	case isCall && ofTool != "":
		g.proxy.warn("call refused", "tool", tool, "check", ofTool)
		g.proxy.send(request.Refusal(wire.CodeInvalidParams, "mcp-checkup withholds this tool, because of a finding of check "+ofTool))
	case isCall && !cleared.listed[tool]:
		g.proxy.warn("call refused", "tool", tool, "why", "the server does not list it, so it was not judged")
		g.proxy.send(unknownTool(request, tool))
	case (isCall || request.Method == "resources/read" || request.Method == "tasks/result") && g.policy.Forward != nil:
		g.policy.Forward(g.proxy, request, tool)
	default:
		g.proxy.Request(request, g.proxy.send)
	}
}
