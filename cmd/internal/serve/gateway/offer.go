package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// sideListLimit keeps a server that never answers for its prompts or resources from losing its tools too.
const sideListLimit = 5 * time.Second

// offer is what one server lists. It stays while the server is being restarted.
type offer struct {
	instructions                  string
	extensions                    jsonio.Object
	tools                         []*offeredTool
	prompts, resources, templates []sdk.RawJSON
	// facts is the server as the checks see it, without its lists.
	facts sdk.Server
}

type offeredTool struct {
	name             string
	original, served sdk.RawJSON
	facts            sdk.Tool
	isAppOnly        bool
}

func (s *server) readOffer(ctx context.Context, c *conn) error {
	next := &offer{instructions: c.greeting.Text("instructions"), extensions: extensionsIn(jsonio.ObjectOf(c.greeting["capabilities"]))}
	var tools []sdk.RawJSON
	if c.offers("tools") || !c.offers("prompts") && !c.offers("resources") {
		var err error
		if tools, err = c.list(ctx, wire.MethodListTools, "tools"); err != nil {
			return err
		}
	}
	for _, other := range []struct {
		capability, method, key string
		into                    *[]sdk.RawJSON
	}{
		{"prompts", "prompts/list", "prompts", &next.prompts},
		{"resources", "resources/list", "resources", &next.resources},
		{"resources", "resources/templates/list", "resourceTemplates", &next.templates},
	} {
		if !c.offers(other.capability) {
			continue
		}
		ctx, cancel := context.WithTimeout(ctx, sideListLimit)
		entries, err := c.list(ctx, other.method, other.key)
		if *other.into = entries; err != nil {
			s.gateway.Log.Warn("a list is left out", "why", s.upstream.Explain(err))
		}
		cancel()
	}
	if err := s.measure(next, tools); err != nil {
		return err
	}
	s.offer.Store(next)
	return nil
}

func (c *conn) list(ctx context.Context, method, key string) ([]sdk.RawJSON, error) {
	list, err := wire.ReadList(method, key, c.protocol, func(cursor sdk.RawJSON) (sdk.RawJSON, error) {
		params := jsonio.Object{}
		if cursor != nil {
			params["cursor"] = cursor
		}
		return c.ask(ctx, method, params)
	})
	if errors.Is(err, wire.ErrNoSuchList) {
		return nil, nil
	}
	return list.Entries, err
}

// measure keeps the first tool of each name, and weighs it as it is served.
func (s *server) measure(next *offer, definitions []sdk.RawJSON) error {
	seen, level := map[string]bool{"": true}, levelOf(s.gateway.config().File)
	var served []sdk.RawJSON
	for _, definition := range definitions {
		if name := jsonio.ObjectOf(definition).Text("name"); !seen[name] {
			isAppOnly := mcpapps.Read(definition).IsAppOnly()
			tool := &offeredTool{name: name, original: definition, served: trim.Tool(definition, level), isAppOnly: isAppOnly}
			seen[name], next.tools, served = true, append(next.tools, tool), append(served, tool.served)
		}
	}
	next.facts = engine.NewInventory([]engine.Source{s.upstream.Source(&engine.Surface{Tools: served})}, nil).Servers[0]
	if next.facts.Status != sdk.StatusOK {
		return errors.New(next.facts.Error)
	}
	// What a tool can do is told by the server's own texts, however they are shortened.
	whole := next.facts
	whole.Instructions, whole.Tools = next.instructions, slices.Clone(whole.Tools)
	for i, tool := range next.tools {
		whole.Tools[i].Description = jsonio.ObjectOf(tool.original).Text("description")
	}
	engine.AddCapabilities(&whole)
	for i, tool := range next.tools {
		tool.facts = next.facts.Tools[i]
		tool.facts.Capabilities = whole.Tools[i].Capabilities
	}
	next.facts.Tools, next.facts.Passages, next.facts.Hidden = nil, nil, nil
	return nil
}

// subscribe asks for a resource's updates, now and after each restart.
func (s *server) subscribe(uri string) {
	s.mutex.Lock()
	isNew := !s.subscribed[uri]
	s.subscribed[uri] = true
	s.mutex.Unlock()
	if isNew {
		s.whileUp(func(c *conn) { c.subscribe(uri) })
	}
}

func (s *server) renewSubscriptions(c *conn) {
	s.mutex.Lock()
	uris := slices.Collect(maps.Keys(s.subscribed))
	s.mutex.Unlock()
	for _, uri := range uris {
		c.subscribe(uri)
	}
}

func (c *conn) subscribe(uri string) {
	if c.isModern() {
		c.listen(map[string]any{"resourceSubscriptions": []string{uri}})
		return
	}
	ctx, cancel := context.WithTimeout(c.server.gateway.life, sideListLimit)
	defer cancel()
	_, _ = c.ask(ctx, "resources/subscribe", jsonio.Object{"uri": jsonio.Encode(uri)}) // a server without updates refuses
}
