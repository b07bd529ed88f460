package proxy

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Shape says which tools are served, and how far they are trimmed.
type Shape struct {
	Level trim.Level
	// Allow and Deny hold names, in which * stands for any text. Deny wins, and a nil Allow allows all.
	Allow, Deny []string
}

// Filters is true if some tool may be hidden.
func (s Shape) Filters() bool { return s.Allow != nil || len(s.Deny) > 0 }

// Shows reports whether a tool can be seen and called.
func (s Shape) Shows(tool string) bool {
	return (s.Allow == nil || wildcard.MatchesAny(s.Allow, tool)) && !wildcard.MatchesAny(s.Deny, tool)
}

// Tools returns the definitions that are served, in their order.
func (s Shape) Tools(definitions []sdk.RawJSON) []sdk.RawJSON {
	served := []sdk.RawJSON{}
	for _, definition := range definitions {
		if !s.Filters() || s.Shows(jsonio.ObjectOf(definition).Text("name")) {
			served = append(served, trim.Tool(definition, s.Level))
		}
	}
	return served
}

// Unmatched returns the names of Allow and Deny that fit none of the tools.
func (s Shape) Unmatched(definitions []sdk.RawJSON) []string {
	unmatched := slices.Concat(s.Allow, s.Deny)
	for i := 0; i < len(definitions) && len(unmatched) > 0; i++ {
		name := jsonio.ObjectOf(definitions[i]).Text("name")
		unmatched = slices.DeleteFunc(unmatched, func(pattern string) bool { return wildcard.Matches(pattern, name) })
	}
	return unmatched
}

// serveTools rewrites one page of tools.
func (p *Proxy) serveTools(page sdk.RawJSON, request wire.Message, isCleared func(tool jsonio.Object) bool) sdk.RawJSON {
	if p.shape.Level == trim.Off && !p.shape.Filters() && p.guard == nil {
		return page
	}
	result := jsonio.ObjectOf(page)
	var tools []sdk.RawJSON
	if jsonio.Decode(result["tools"], &tools) != nil || tools == nil {
		return page // the client will object to it as it would without us
	}
	p.warnOfUnmatched(tools, jsonio.ObjectOf(request.Params)["cursor"] == nil, result.Text("nextCursor") == "")
	tools = slices.DeleteFunc(tools, func(tool sdk.RawJSON) bool { return p.guard != nil && !isCleared(jsonio.ObjectOf(tool)) })
	return withMember(result, "tools", jsonio.Encode(p.shape.Tools(tools)))
}

// warnOfUnmatched speaks once, at the end of the first whole list.
func (p *Proxy) warnOfUnmatched(page []sdk.RawJSON, isFirst, isLast bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if isFirst && !p.hasWarned {
		p.unmatched = slices.Concat(p.shape.Allow, p.shape.Deny)
	}
	if p.unmatched = (Shape{Deny: p.unmatched}).Unmatched(page); isLast {
		for _, name := range p.unmatched {
			p.warn("the server lists no such tool; check --allow-tools and --deny-tools", "name", name)
		}
		p.unmatched, p.hasWarned = nil, true
	}
}

// withMember sets a member, or removes it for nil. Some clients ignore the case of keys, so no other spelling may stay.
func withMember(object jsonio.Object, key string, value sdk.RawJSON) sdk.RawJSON {
	maps.DeleteFunc(object, func(other string, _ sdk.RawJSON) bool { return strings.EqualFold(other, key) })
	if value != nil {
		object[key] = value
	}
	return jsonio.Encode(object)
}
