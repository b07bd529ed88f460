// Package proxy stands between one client and one server, and changes nothing but what the server advertises.
package proxy

import (
	"fmt"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Options say what a proxy serves.
type Options struct {
	Link  wire.LinkOptions
	Shape trim.Shape
	// Policy is nil if no list is judged.
	Policy *Policy
	// Mask hides secrets in what is logged.
	Mask func(string) string
}

// Proxy serves one client.
type Proxy struct {
	*wire.Link
	shape trim.Shape
	guard *guard // nil without a policy
	send  func(wire.Message)
	mask  func(string) string

	mutex     sync.Mutex
	unmatched []string // the filters' names that no page has had so far
	listed    []string // the tools of those pages
	hasWarned bool
	// originals holds the tools that the client was last served, untrimmed and by their names.
	originals map[string]sdk.RawJSON
}

// Open starts the server, or prepares to reach it. What is meant for the client goes to send, from any goroutine.
func Open(options Options, send func(wire.Message)) (*Proxy, error) {
	p := &Proxy{shape: options.Shape, send: send, mask: options.Mask}
	options.Link.OnMessage = send
	if options.Policy != nil {
		p.guard = newGuard(p, *options.Policy)
		options.Link.OnMessage = p.guard.fromServer
	}
	// The server may speak before its link is known here.
	ready, onMessage := make(chan struct{}), options.Link.OnMessage
	defer close(ready)
	options.Link.OnMessage = func(incoming wire.Message) {
		<-ready
		onMessage(incoming)
	}
	var err error
	p.Link, err = wire.Dial(options.Link)
	return p, err
}

// Handle takes the client's next message.
func (p *Proxy) Handle(incoming wire.Message) {
	switch isRestricted := p.guard != nil || p.shape.Filters(); {
	case !incoming.IsRequest() && isRestricted && incoming.Method != "" && !incoming.IsNotification():
		p.warn("a request without an id was dropped")
	case !incoming.IsRequest():
		if p.guard == nil || !p.guard.withdraw(incoming.Cancelled()) {
			p.Send(incoming)
		}
	case incoming.Method == wire.MethodCallTool && isRestricted:
		name, isClear := calledTool(incoming)
		switch {
		case !isClear:
			p.send(incoming.Refusal(wire.CodeInvalidParams, "a call must name its tool once, as text"))
		case !p.shape.Shows(name):
			p.warn("call refused", "tool", name, "why", "--allow-tools or --deny-tools hides it")
			p.send(unknownTool(incoming, name))
		case p.guard != nil:
			p.guard.admit(incoming, name)
		default:
			p.Request(incoming, p.send)
		}
	case p.guard != nil:
		p.guard.admit(incoming, "")
	case incoming.Method == wire.MethodListTools:
		p.Request(incoming, func(reply wire.Message) {
			if len(reply.Result) > 0 {
				reply.Result = p.serveTools(reply.Result, incoming, func(jsonio.Object) bool { return true })
			}
			p.send(reply)
		})
	default:
		p.Request(incoming, p.send)
	}
}

// Finish closes the server's input once no request waits to be judged.
func (p *Proxy) Finish() {
	if p.guard != nil {
		p.guard.working.Wait()
	}
	p.CloseInput()
}

// warn logs pairs of keys and texts.
func (p *Proxy) warn(what string, details ...string) {
	masked := make([]any, len(details))
	for i, detail := range details {
		masked[i] = fmt.Sprintf("%.300s", p.mask(detail))
	}
	p.Log.Warn(what, masked...)
}

func unknownTool(call wire.Message, name string) wire.Message {
	return call.Refusal(wire.CodeInvalidParams, fmt.Sprintf("Unknown tool: %.200s", name))
}

// toolName counts its spellings, as servers differ on which of "name" and "Name", or of two, they would take.
type toolName struct {
	text  string
	count int
}

func (n *toolName) UnmarshalJSON(value []byte) error {
	n.count++
	return jsonio.Decode(value, &n.text)
}

func calledTool(call wire.Message) (name string, isClear bool) {
	var params struct {
		Name toolName `json:"name,case:ignore"`
	}
	err := jsonio.Decode(call.Params, &params)
	return params.Name.text, err == nil && params.Name.count == 1
}

// Answer sends a message to the client.
func (p *Proxy) Answer(reply wire.Message) { p.send(reply) }
