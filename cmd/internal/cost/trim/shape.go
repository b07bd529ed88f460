package trim

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Shape says which tools are served, and how far they are trimmed.
type Shape struct {
	Level Level
	// Allow and Deny hold names, in which * stands for any text. Deny wins, and a nil Allow allows all.
	Allow, Deny []string
	// Hides applies a gateway's rules, and is true for a tool that they hide. It may be nil.
	Hides func(tool string) bool
	// Abridges returns what is listed of a trimmed tool that is loaded on demand, which may be nothing. It may be nil.
	Abridges func(definition sdk.RawJSON) sdk.RawJSON
	// Added are the definitions that a proxy or gateway lists of its own.
	Added []sdk.RawJSON
}

// GatewayLevel maps the level in a gateway's file to ours. The numbers are those of Spine's minifier.
func GatewayLevel(level string) Level {
	return map[string]Level{"essential": Essential, "0": Off, "1": Full, "2": ToolOnly, "3": ToolOnly}[level]
}

// Filters is true if some tool may be hidden.
func (s Shape) Filters() bool { return s.Allow != nil || len(s.Deny) > 0 || s.Hides != nil }

// Shows reports whether a tool can be seen and called.
func (s Shape) Shows(tool string) bool {
	isListed := (s.Allow == nil || wildcard.MatchesAny(s.Allow, tool)) && !wildcard.MatchesAny(s.Deny, tool)
	return isListed && (s.Hides == nil || !s.Hides(tool))
}

// Tools returns the definitions that are served, in their order.
func (s Shape) Tools(definitions []sdk.RawJSON) []sdk.RawJSON {
	served := []sdk.RawJSON{}
	for _, definition := range definitions {
		if s.Filters() && !s.Shows(jsonio.ObjectOf(definition).Text("name")) {
			continue
		}
		if definition = Tool(definition, s.Level); s.Abridges != nil {
			definition = s.Abridges(definition)
		}
		if definition != nil {
			served = append(served, definition)
		}
	}
	return append(served, s.Added...)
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

// Concerning returns the shape with only those names of Allow and Deny that fit one of the tools.
// So a server that has none of the allowed tools stays whole.
func (s Shape) Concerning(definitions []sdk.RawJSON) Shape {
	unmatched := s.Unmatched(definitions)
	matched := func(names []string) (kept []string) {
		for _, name := range names {
			if !slices.Contains(unmatched, name) {
				kept = append(kept, name)
			}
		}
		return kept
	}
	s.Allow, s.Deny = matched(s.Allow), matched(s.Deny)
	return s
}

// Inside returns what is left of this shape behind another proxy, which may be nil.
func (s Shape) Inside(outer *Shape) *Shape {
	if outer == nil {
		return &s
	}
	if outer.Level != Off {
		s.Level = outer.Level
	}
	if outer.Abridges != nil {
		s.Abridges = outer.Abridges
	}
	hides := func(tool string) bool { return !s.Shows(tool) || !outer.Shows(tool) }
	return &Shape{Level: s.Level, Hides: hides, Abridges: s.Abridges, Added: slices.Concat(s.Added, outer.Added)}
}
