package proxy

import (
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Request forwards a request. If a call fails on its arguments, its reply gains the text that was cut from the tool.
func (p *Proxy) Request(request wire.Message, onReply func(wire.Message)) {
	if request.Method != wire.MethodCallTool || p.shape.Level == trim.Off {
		p.Link.Request(request, onReply)
		return
	}
	p.Link.Request(request, func(reply wire.Message) {
		if trim.HasFailed(reply) {
			reply = p.withCutText(request, reply)
		}
		onReply(reply)
	})
}

func (p *Proxy) withCutText(call, reply wire.Message) wire.Message {
	name, _ := calledTool(call)
	p.mutex.Lock()
	original := p.originals[name]
	p.mutex.Unlock()
	if original == nil || !trim.BlamesArguments(reply, jsonio.ObjectOf(call.Params)["arguments"], original) {
		return reply
	}
	// The verdict may have changed while the call ran.
	if p.guard != nil && !p.guard.policy.clears(name) {
		return reply
	}
	if note := trim.Cut(original, trim.Tool(original, p.shape.Level)); note != "" {
		return reply.WithNotes(call.Method, note)
	}
	return reply
}

// remember takes a page of the tools that the policy has cleared, as the server gave them.
func (p *Proxy) remember(page []sdk.RawJSON, isFirst bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if isFirst || p.originals == nil {
		p.originals = map[string]sdk.RawJSON{}
	}
	for _, tool := range page {
		p.originals[jsonio.ObjectOf(tool).Text("name")] = tool
	}
}
