package proxy

import (
	"context"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// greet judges the instructions alone, since they reach the client before anything can be listed.
func (g *guard) greet(request wire.Message) {
	answered := make(chan struct{})
	if request.Method == wire.MethodInitialize { // a legacy server may never answer the other
		g.mutex.Lock()
		g.greeted = answered
		g.mutex.Unlock()
	}
	g.proxy.Request(request, func(reply wire.Message) {
		defer close(answered)
		if len(reply.Result) > 0 {
			greeting, instructions := jsonio.ObjectOf(reply.Result), jsonio.ObjectOf(reply.Result)["instructions"]
			g.mutex.Lock()
			g.greeting, g.cleared, g.changed[greetingChanged] = greeting, nil, true
			g.mutex.Unlock()
			text := greeting.Text("instructions")
			source := g.policy.Source(&engine.Surface{Protocol: protocolOf(request, greeting), Instructions: text})
			if g.note(g.policy.Live.Greet(context.Background(), g.policy.Server, source)) || text == "" {
				instructions = nil
			}
			reply.Result = withMember(jsonio.ObjectOf(reply.Result), "instructions", instructions)
		}
		g.proxy.send(reply)
	})
}

const greetingChanged = "greeting"

func protocolOf(request wire.Message, greeting jsonio.Object) string {
	if revision := request.Revision(); revision != "" {
		return revision
	}
	return greeting.Text("protocolVersion")
}

// fromServer notes a changed list before the client hears of it, and keeps a withheld server from asking for anything.
func (g *guard) fromServer(incoming wire.Message) {
	g.mutex.Lock()
	if name, isChange := strings.CutSuffix(incoming.Method, "/list_changed"); isChange {
		g.cleared, g.changed[strings.TrimPrefix(name, "notifications/")] = nil, true
	}
	isWithheld := g.isWithheld
	g.mutex.Unlock()
	if isWithheld && incoming.IsRequest() && incoming.Method != "ping" {
		go g.proxy.Send(incoming.Refusal(wire.CodeInvalidRequest, "mcp-checkup withholds this server"))
		return
	}
	g.proxy.send(incoming)
}
