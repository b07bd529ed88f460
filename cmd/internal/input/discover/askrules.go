package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// AskRule says whether a client asks before it calls the tools that a pattern matches.
type AskRule struct {
	Pattern string
	Asks    bool
}

// AsksBefore reports whether a rule makes the client ask before it calls the tool of this name.
// A default does not count, because one click on "always allow" ends it.
func (u Use) AsksBefore(name string) bool {
	for _, rule := range slices.Backward(u.AskRules) {
		if wildcard.Matches(rule.Pattern, name) {
			return rule.Asks
		}
	}
	return false
}

// askRules returns the rules that make a client ask. A file named by a flag serves as its own settings.
func (c *Configs) askRules(e entry, owner *client, trust Trust) []AskRule {
	switch {
	case owner.asks == nil:
		return nil
	case e.scope == sdk.ScopeNamed:
		return owner.asks(e, layeredSettings{e.document})
	}
	return owner.asks(e, c.settings(trust, owner.settings...))
}

// askedByClaudeCode reads only the ask rules, because they win over the allow rules.
func askedByClaudeCode(_ entry, settings layeredSettings) (rules []AskRule) {
	for _, rule := range settings.all("permissions.ask") {
		rules = append(rules, AskRule{claudeCodePattern(rule), true})
	}
	return rules
}

func askedByCodex(e entry, settings layeredSettings) []AskRule {
	if codexNeverAsks(settings) {
		return nil
	}
	rules := []AskRule{{"*", e.Get("default_tools_approval_mode").Text() == "prompt"}}
	for _, tool := range e.Get("tools").Members() {
		if mode := tool.Get("approval_mode").Text(); mode != "" {
			rules = append(rules, AskRule{tool.Key, mode == "prompt"})
		}
	}
	return rules
}

func askedByOpenCode(_ entry, settings layeredSettings) []AskRule {
	rules := []AskRule{{"*", settings.last("permission").Text() == "ask"}}
	for _, rule := range settings.members("permission") {
		rules = append(rules, AskRule{rule.Key, cmp.Or(rule.Text(), rule.Get("*").Text()) == "ask"})
	}
	return rules
}

func askedByZed(e entry, settings layeredSettings) []AskRule {
	rules := []AskRule{{"*", settings.last("agent.tool_permissions.default").Text() == "confirm"}}
	for _, rule := range settings.last("agent.tool_permissions.tools").Members() {
		if tool, isOurs := strings.CutPrefix(rule.Key, "mcp:"+e.Key+":"); isOurs && !rule.Get("default").IsAbsent() {
			rules = append(rules, AskRule{tool, rule.Get("default").Text() != "allow"})
		}
	}
	return rules
}
