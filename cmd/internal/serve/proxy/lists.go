package proxy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// kind is one of the four lists. Its capability also names its list_changed notification.
type kind struct {
	method, key, capability, unlisted string
	entries                           func(*engine.Surface) *[]sdk.RawJSON
}

var kinds = []*kind{
	{wire.MethodListTools, "tools", "tools", "", func(s *engine.Surface) *[]sdk.RawJSON { return &s.Tools }},
	{"prompts/list", "prompts", "prompts", "prompts", func(s *engine.Surface) *[]sdk.RawJSON { return &s.Prompts }},
	{"resources/list", "resources", "resources", "resources", func(s *engine.Surface) *[]sdk.RawJSON { return &s.Resources }},
	{
		"resources/templates/list", "resourceTemplates", "resources", "resource_templates",
		func(s *engine.Surface) *[]sdk.RawJSON { return &s.ResourceTemplates },
	},
}

func kindOf(method string) *kind {
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.method == method }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// sideListLimit is the time for a list that the client has not asked for. Some servers never answer one.
const sideListLimit = 10 * time.Second

// surface holds the lists as they were judged. The client is served these very pages, and never a second answer.
type surface struct {
	engine.Surface
	greeting jsonio.Object
	// pages holds each list's results by the cursor that led to them. A list that failed has none.
	pages map[*kind]map[string]sdk.RawJSON
}

func newSurface() *surface { return &surface{pages: map[*kind]map[string]sdk.RawJSON{}} }

func cursorKey(cursor sdk.RawJSON) string {
	if string(cursor) == "null" {
		return ""
	}
	return wire.IDKey(cursor)
}

func (s *surface) hasLaterPage(request wire.Message) bool {
	key := cursorKey(jsonio.ObjectOf(request.Params)["cursor"])
	return key != "" && s.pages[kindOf(request.Method)][key] != nil
}

func (s *surface) refresh(ctx context.Context, link *Proxy, request wire.Message, greeting jsonio.Object, changed map[string]bool) error {
	for _, k := range kinds {
		if changed[k.capability] || changed[greetingChanged] || k.method == request.Method {
			delete(s.pages, k)
		}
	}
	switch {
	case greeting != nil:
		s.greeting = greeting
	case s.greeting == nil && request.Revision() != "": // a modern client need not greet
		result, err := link.Ask(ctx, request.Alike(wire.MethodDiscover, nil))
		if err != nil {
			return err
		}
		s.greeting = jsonio.ObjectOf(result)
	}
	s.Protocol, s.Instructions = protocolOf(request, s.greeting), s.greeting.Text("instructions")
	capabilities := jsonio.ObjectOf(s.greeting["capabilities"])
	for _, k := range kinds {
		isAskedFor := k.method == request.Method
		isNeeded := isAskedFor || k.key == "tools" && (capabilities["tools"] != nil || request.Method == wire.MethodCallTool)
		if s.pages[k] != nil || !isNeeded && capabilities[k.capability] == nil {
			continue
		}
		err := s.read(ctx, link.Link, request, k, isNeeded)
		s.Unlisted = slices.DeleteFunc(s.Unlisted, func(name string) bool { return name == k.unlisted })
		switch {
		case err == nil:
		case isAskedFor || isNeeded && !errors.Is(err, wire.ErrNoSuchList):
			return fmt.Errorf("mcp-checkup could not read the list to judge it: %w", err)
		case errors.Is(err, wire.ErrNoSuchList):
			s.pages[k] = map[string]sdk.RawJSON{}
		case errors.Is(ctx.Err(), context.Canceled):
			return err
		default:
			link.warn("a list could not be read, so it is neither judged nor served", "error", err.Error())
			s.pages[k], s.Unlisted = map[string]sdk.RawJSON{}, append(s.Unlisted, k.unlisted)
		}
	}
	return nil
}

func (s *surface) read(ctx context.Context, link *wire.Link, request wire.Message, k *kind, isNeeded bool) error {
	if !isNeeded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, sideListLimit)
		defer cancel()
	}
	pages := map[string]sdk.RawJSON{}
	list, err := wire.ReadList(k.method, k.key, s.Protocol, func(cursor sdk.RawJSON) (sdk.RawJSON, error) {
		ask := request.Alike(k.method, cursor)
		if k.method == request.Method && cursorKey(cursor) == cursorKey(jsonio.ObjectOf(request.Params)["cursor"]) {
			ask = request // with its own _meta
		}
		result, err := link.Ask(ctx, ask)
		pages[cursorKey(cursor)] = result
		return result, err
	})
	if *k.entries(&s.Surface) = list.Entries; err == nil {
		s.pages[k] = pages
	}
	return err
}

func (g *guard) serveList(request wire.Message, k *kind, isWithheld bool) wire.Message {
	page := g.surface.pages[k][cursorKey(jsonio.ObjectOf(request.Params)["cursor"])]
	switch result := jsonio.ObjectOf(page); {
	case page == nil:
		return request.Refusal(wire.CodeInvalidParams, "Invalid cursor")
	case isWithheld:
		delete(result, "nextCursor")
		return request.Reply(withMember(result, k.key, sdk.RawJSON("[]")))
	case k.key != "tools":
		return request.Reply(withMember(result, k.key, result[k.key]))
	}
	return request.Reply(g.proxy.serveTools(page, request, func(tool jsonio.Object) bool {
		name := tool.Text("name")
		if key := respeltField(tool); name == "" || key != "" {
			const why = "it has no name, or a field in a spelling that the checks do not read"
			g.proxy.warn("tool withheld", "tool", name, "why", why, "field", key)
			return false
		}
		check, err := g.policy.Withholds(name)
		return check == "" && err == nil
	}))
}

// respeltField finds a key such as "Description", which a client that ignores case would take.
func respeltField(tool jsonio.Object) string {
	for key := range tool {
		for _, field := range []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations"} {
			if key != field && strings.EqualFold(key, field) {
				return key
			}
		}
	}
	return ""
}
