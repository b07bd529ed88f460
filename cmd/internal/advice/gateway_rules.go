package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

// filter is one client's rules on one server, by the tools' own names. The first that matches wins.
type filter []discover.ToolRule

// toolRules hide each tool that any client hides, and ask where Claude Code would. The client's rules do not match the gateway's names.
func toolRules(server *discover.Server, claudeAsks []string) string {
	var first, middle, last filter
	var filters []filter
	var asks []string
	isOffered := func(rule discover.ToolRule) bool { return rule.Offered }
	for _, use := range server.Uses {
		for _, rules := range filtersOf(use) {
			if i := slices.IndexFunc(rules, isOffered); i < 0 {
				first = append(first, rules...)
			} else {
				first, filters = append(first, rules[:i]...), append(filters, rules[i:])
			}
		}
		for _, pattern := range claudeAsks {
			if use.Client == "claude-code" {
				asks = append(asks, toolPatterns(pattern, use)...)
			}
		}
	}
	for i, rules := range filters {
		others := slices.Delete(slices.Clone(filters), i, i+1)
		for k, rule := range rules {
			switch {
			case !slices.ContainsFunc(rules[k:], isOffered):
				last = append(last, rule)
			case !rule.Offered || !slices.ContainsFunc(others, func(other filter) bool { return other.mayHide(rule.Pattern) }):
				middle = append(middle, rule)
			}
		}
	}
	for _, pattern := range asks {
		last = append(last, discover.ToolRule{Pattern: pattern, Offered: true})
	}
	return slices.Concat(first, middle, last).text(server.Name, asks)
}

func (f filter) text(server string, asks []string) string {
	var text strings.Builder
	for i, rule := range f {
		if slices.ContainsFunc(f[:i], func(earlier discover.ToolRule) bool { return earlier.Matches(rule.Pattern) }) {
			continue
		}
		action := fmt.Sprintf("action = %q\n", map[bool]string{true: gatewayfile.Allow, false: gatewayfile.Deny}[rule.Offered])
		if rule.Offered && slices.ContainsFunc(asks, func(ask string) bool { return mayOverlap(ask, rule.Pattern) }) {
			action += "require_confirmation = true\n"
		}
		pattern := gatewayfile.Qualified(server, strings.ReplaceAll(wildcard.Quote(rule.Pattern), `\*`, "*"))
		fmt.Fprintf(&text, "\n[[security.tools]] # from a client's config\npattern = %s\n%s", quote(pattern), action)
	}
	return text.String()
}

// filtersOf returns the entry's lists and the client's patterns apart, since a tool must pass both.
func filtersOf(use discover.Use) []filter {
	var lists, patterns filter
	for _, tool := range slices.Sorted(slices.Values(use.Except)) {
		lists = append(lists, discover.ToolRule{Pattern: tool})
	}
	for _, tool := range slices.Sorted(slices.Values(use.Only)) {
		if !strings.Contains(tool, "*") { // it is no wildcard in such a list
			lists = append(lists, discover.ToolRule{Pattern: tool, Offered: true})
		}
	}
	if use.Only != nil {
		lists = append(lists, discover.ToolRule{Pattern: "*"})
	}
	for _, rule := range slices.Backward(use.Rules) {
		for _, pattern := range toolPatterns(rule.Pattern, use) {
			patterns = append(patterns, discover.ToolRule{Pattern: pattern, Offered: rule.Offered})
		}
	}
	for len(patterns) > 0 && patterns[len(patterns)-1].Offered { // that is the default
		patterns = patterns[:len(patterns)-1]
	}
	return []filter{lists, patterns}
}

// toolPatterns returns the patterns for a tool's own name that remain of a client's pattern once the server's prefix is matched.
func toolPatterns(pattern string, use discover.Use) (rests []string) {
	name := discover.AsToolName(use.Name)
	prefix := map[string]string{"claude-code": "mcp__" + name + "__", "opencode": name + "_"}[use.Client]
	for i := range len(pattern) {
		goesOn := pattern[i] == '*' && wildcard.Matches(pattern[:i+1], prefix)
		if goesOn || !strings.HasSuffix(pattern[:i], "*") && wildcard.Matches(pattern[:i], prefix) {
			rests = append(rests, pattern[i:])
		}
	}
	// In mcp__*__delete, the underscores are those after the server's name.
	repeatsJoint := func(rest string) bool { return rest[0] == '_' || strings.HasPrefix(rest, "*__") }
	if plain := slices.DeleteFunc(slices.Clone(rests), repeatsJoint); len(plain) > 0 {
		return plain
	}
	return rests
}

// mayHide reports whether the filter may hide a tool of this pattern. In doubt it returns true.
func (f filter) mayHide(pattern string) bool {
	for _, rule := range f {
		if rule.Offered && rule.Matches(pattern) {
			return false
		}
		if !rule.Offered && mayOverlap(rule.Pattern, pattern) {
			return true
		}
	}
	return false
}

// mayOverlap reports whether a name could match both. The answer is exact unless both are patterns.
func mayOverlap(a, b string) bool {
	startOfA, _, isPatternA := strings.Cut(a, "*")
	startOfB, _, isPatternB := strings.Cut(b, "*")
	if isPatternA && isPatternB {
		return strings.HasPrefix(startOfA, startOfB) || strings.HasPrefix(startOfB, startOfA)
	}
	return wildcard.Matches(a, b) || wildcard.Matches(b, a)
}
