package gateway

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var listKeys = map[string]string{
	wire.MethodListTools: "tools", "prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": keyTemplates,
}

// serve returns the last reply to a request.
func (x *exchange) serve() wire.Message {
	g, method := x.session.gateway, x.request.Method
	switch {
	case len(x.request.Params) > x.config.File.Security.MaxMessageSize:
		return x.refuse(nil, wire.CodeInvalidParams, invalid("the request is larger than max_message_size"))
	case method == wire.MethodCallTool:
		return x.callTool()
	case listKeys[method] != "":
		return x.list(listKeys[method])
	case method == "prompts/get" || method == "completion/complete":
		return x.usePrompt()
	case method == "resources/read":
		return x.readResource()
	case x.isModern && method == wire.MethodDiscover, !x.isModern && method == wire.MethodInitialize:
		return x.greet()
	case x.isModern && method == wire.MethodListen:
		return x.listen()
	case x.isModern:
	case method == "ping":
		return x.request.Reply(empty)
	case method == "resources/subscribe" || method == "resources/unsubscribe":
		return x.subscribe()
	case method == "logging/setLevel":
		for _, s := range x.config.servers {
			go s.whileUp(func(c *conn) {
				if c.offers("logging") && !c.isModern() {
					_, _ = c.request(g.life, method, jsonio.ObjectOf(x.request.Params), x)
				}
			})
		}
		return x.request.Reply(empty)
	}
	return x.request.Refusal(wire.CodeMethodNotFound, "Method not found")
}

// greetingWait lets the servers that start at once put their instructions into the greeting.
const greetingWait = 400 * time.Millisecond

func (x *exchange) greet() wire.Message {
	g := x.session.gateway
	c := g.await(x.life, time.Now().Add(greetingWait), never)
	result := map[string]any{"capabilities": c.served(x.capabilities)}
	if x.isModern {
		result["supportedVersions"], result["_meta"] = wire.Revisions(), map[string]any{wire.MetaPrefix + "serverInfo": g.Identity}
	} else {
		result["protocolVersion"], result["serverInfo"] = wire.LatestLegacy, g.Identity
		if wanted := x.params.Text("protocolVersion"); wire.IsLegacy(wanted) {
			result["protocolVersion"] = wanted
		}
	}
	if c.shelf.Mode != gatewayfile.Search && c.instructions != "" {
		result["instructions"] = strings.TrimSpace(c.instructions)
	}
	return x.request.Reply(jsonio.Encode(result))
}

func (x *exchange) list(key string) wire.Message {
	s := x.session
	s.gateway.settle(x.life)
	s.mutex.Lock()
	// A change from here on is announced, so the newest catalog is read under the lock.
	c := s.gateway.catalog.Load()
	isNew := !bytes.Equal(s.listed[key], c.lists[key])
	s.listed[key] = c.lists[key]
	s.mutex.Unlock()
	list := c.lists[key]
	if key == "tools" && isNew {
		var offered []audit.Offered
		for _, t := range c.tools {
			if t.listed != nil && !t.isAppOnly {
				name := t.server.Masker.Text(t.shownName)
				offered = append(offered, audit.Offered{Server: t.server.Name, Tool: name, Tokens: t.listedTokens()})
			}
		}
		x.record(nil, audit.ToolList(s.id, offered))
	}
	if key == "tools" {
		list = x.fitted(list)
	}
	return x.request.Reply(sdk.RawJSON(`{"` + key + `":` + string(list) + `}`))
}

func (t *tool) listedTokens() int {
	if bytes.Equal(t.listed, t.shown) {
		return t.facts.Tokens.Anthropic
	}
	source := engine.Source{Name: t.server.Name, Masker: t.server.Masker, Surface: &engine.Surface{Tools: []sdk.RawJSON{t.listed}}}
	return cmp.Or(engine.NewInventory([]engine.Source{source}, nil).Servers[0].Tokens, &t.facts.Tokens).Anthropic
}

// usePrompt serves prompts/get, and completions for a prompt or a resource template.
func (x *exchange) usePrompt() wire.Message {
	g, holder := x.session.gateway, x.params
	if x.request.Method == "completion/complete" {
		holder = jsonio.ObjectOf(x.params["ref"])
	}
	if holder["uri"] != nil {
		owners := g.ownersOf(x.life, holder.Text("uri"))
		if owners == nil {
			return x.request.Refusal(wire.CodeInvalidParams, "Unknown resource")
		}
		return x.relay(owners[0])
	}
	c := g.lookUp(x.life, func(c *catalog) bool { return c.prompts[holder.Text("name")].server != nil })
	prompt := c.prompts[holder.Text("name")]
	if prompt.server == nil {
		return x.request.Refusal(wire.CodeInvalidParams, "Unknown prompt"+c.stillStarting())
	}
	holder["name"], x.arguments = jsonio.Encode(prompt.name), x.params["arguments"]
	if x.request.Method == "completion/complete" {
		x.params["ref"] = jsonio.Encode(holder)
	}
	return x.relay(prompt.server)
}

func (x *exchange) readResource() wire.Message {
	g, uri := x.session.gateway, x.params.Text("uri")
	notFound := map[string]any{"code": codeNoSuchResource, "message": "Resource not found", "data": map[string]string{"uri": uri}}
	reply := wire.Message{Error: jsonio.Encode(notFound)}
	if x.isModern {
		reply.Error = bytes.Replace(reply.Error, jsonio.Encode(codeNoSuchResource), jsonio.Encode(wire.CodeInvalidParams), 1)
	}
	x.arguments = jsonio.Encode(map[string]string{"uri": uri})
	for _, s := range g.ownersOf(x.life, uri) {
		s.whileUp(x.shareRoots)
		if _, err := x.config.Guard.CheckPaths(s.Server, x.arguments); err != nil && strings.HasPrefix(strings.ToLower(uri), "file:") {
			return x.deny(&tool{server: s}, &guard.Denial{Event: audit.PathViolation, Check: "paths", Reason: err.Error()})
		}
		x.session.history.NoteRead(s.Name)
		x.params = jsonio.Object{"uri": jsonio.Encode(uri)}
		if reply = x.relay(s); len(reply.Result) > 0 || reply.ErrorCode() == codeBlocked {
			break
		}
	}
	return reply
}

const codeNoSuchResource = -32002

// relay forwards what is no tool call. It is recorded and guarded like one, but for a completion, of which each keystroke may send one.
func (x *exchange) relay(s *server) wire.Message {
	t, kind := &tool{server: s}, map[string]string{"resources/read": audit.ResourceRead, "prompts/get": audit.PromptGet}[x.request.Method]
	call := x.call(t)
	if kind != "" {
		denial := x.config.Guard.CheckLimits(call)
		if x.record(t, call.Alerts...); denial != nil {
			return x.deny(t, denial)
		}
		name, _, _ := strings.Cut(cmp.Or(x.params.Text("uri"), x.params.Text("name")), "?")
		about := details{"name": fmt.Sprintf("%.300s", x.config.Guard.Masker.Log(name))}
		if !x.record(t, audit.Event{Type: kind, Arguments: x.shownArguments(), Details: about}) {
			return x.unrecorded()
		}
	}
	r := x.review(call, x.forward(s, x.request.Method, x.params))
	if kind != "" {
		x.recordOutcome(t, r, tokens.Count(r.Text), details{})
	} else {
		x.record(t, r.Events...)
	}
	return r.Reply.WithNotes(x.request.Method, r.Notes...)
}
