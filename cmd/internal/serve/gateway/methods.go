package gateway

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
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
	case len(x.request.Params) > g.File.Security.MaxMessageSize:
		return x.refuse(nil, refusal{audit.ValidationError, wire.CodeInvalidParams, "the request is larger than max_message_size"})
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
		for _, s := range g.servers {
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
	changing := map[string]bool{"listChanged": true}
	result := map[string]any{"capabilities": map[string]any{
		"tools": changing, "prompts": changing, "resources": map[string]bool{"listChanged": true, "subscribe": true}, "logging": empty, "completions": empty,
	}}
	c := g.await(x.life, time.Now().Add(greetingWait), never)
	if x.isModern {
		result["supportedVersions"], result["_meta"] = wire.Revisions(), map[string]any{wire.MetaPrefix + "serverInfo": g.Identity}
	} else {
		result["protocolVersion"], result["serverInfo"] = wire.LatestLegacy, g.Identity
		if wanted := x.params.Text("protocolVersion"); wire.IsLegacy(wanted) {
			result["protocolVersion"] = wanted
		}
	}
	if g.router == nil && c.instructions != "" {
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
	if key == "tools" && isNew {
		var offered []audit.Offered
		for _, t := range c.tools {
			if s.gateway.isListed(t) {
				offered = append(offered, audit.Offered{Server: t.server.Name, Tool: t.server.Masker.Text(t.shownName), Tokens: t.facts.Tokens.Anthropic})
			}
		}
		if err := s.gateway.Audit.RecordTools(s.id, offered); err != nil {
			s.gateway.Log.Error("the audit cannot be written", "error", err)
		}
	}
	return x.request.Reply(sdk.RawJSON(`{"` + key + `":` + string(c.lists[key]) + `}`))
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
	holder["name"] = jsonio.Encode(prompt.name)
	if x.request.Method == "completion/complete" {
		x.params["ref"] = jsonio.Encode(holder)
	}
	return x.relay(prompt.server)
}

func (x *exchange) readResource() wire.Message {
	g, uri := x.session.gateway, x.params.Text("uri")
	reply := wire.Message{Error: jsonio.Encode(map[string]any{"code": codeNoSuchResource, "message": "Resource not found", "data": map[string]string{"uri": uri}})}
	if x.isModern {
		reply.Error = bytes.Replace(reply.Error, jsonio.Encode(codeNoSuchResource), jsonio.Encode(wire.CodeInvalidParams), 1)
	}
	for _, s := range g.ownersOf(x.life, uri) {
		if _, err := g.Guard.CheckPaths(s.Server, jsonio.Encode(map[string]string{"uri": uri})); err != nil && strings.HasPrefix(strings.ToLower(uri), "file:") {
			return x.refuse(&tool{server: s}, refusal{audit.PathViolation, codeBlocked, err.Error()})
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

// relay forwards what is no tool call. Its result is guarded like one.
func (x *exchange) relay(s *server) wire.Message {
	g, t := x.session.gateway, &tool{server: s}
	kind := map[string]string{"resources/read": audit.ResourceRead, "prompts/get": audit.PromptGet}[x.request.Method]
	if kind != "" { // and no completion, of which each keystroke may send one
		if denial := g.Guard.CheckLimits(s.Server, "", 0); denial != nil {
			return x.deny(t, denial)
		}
	}
	r := x.review(t, t.call(nil), x.forward(s, x.request.Method, x.params))
	if kind != "" {
		name, _, _ := strings.Cut(cmp.Or(x.params.Text("uri"), x.params.Text("name")), "?")
		event := x.event(t, kind, details{"name": fmt.Sprintf("%.300s", s.Masker.Log(name)), "success": len(r.Reply.Result) > 0})
		event.Tokens = tokens.Count(r.Text)
		defer g.Guard.Spend(event.Tokens)
		r.Events = append(r.Events, event)
	}
	return x.audited(r.Reply, r.Events)
}
