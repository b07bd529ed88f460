package proxy

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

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
	isFirst := cursorKey(jsonio.ObjectOf(request.Params)["cursor"]) == ""
	p.warnOfUnmatched(tools, isFirst, result.Text("nextCursor") == "")
	tools = slices.DeleteFunc(tools, func(tool sdk.RawJSON) bool { return p.guard != nil && !isCleared(jsonio.ObjectOf(tool)) })
	if p.shape.Level != trim.Off {
		p.remember(tools, isFirst)
	}
	return withMember(result, "tools", jsonio.Encode(p.shape.Tools(tools)))
}

// warnOfUnmatched warns of filters that match no tool. It does so once, at the end of the first whole list.
func (p *Proxy) warnOfUnmatched(page []sdk.RawJSON, isFirst, isLast bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if isFirst && !p.hasWarned {
		p.unmatched, p.listed = slices.Concat(p.shape.Allow, p.shape.Deny), nil
	}
	for i := 0; i < len(page) && len(p.unmatched) > 0; i++ {
		p.listed = append(p.listed, jsonio.ObjectOf(page[i]).Text("name"))
	}
	if p.unmatched = (trim.Shape{Deny: p.unmatched}).Unmatched(page); isLast {
		for _, name := range p.unmatched {
			closest := nearest.Closest(name, p.listed)
			p.warn("the server lists no such tool; check --allow-tools and --deny-tools", "name", name, "nearest", closest)
		}
		p.unmatched, p.listed, p.hasWarned = nil, nil, true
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
