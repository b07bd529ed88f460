package discover

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

// Use is what one client's configs say about the tools of one server.
type Use struct {
	// Name is the server's name in that client.
	Client, Name string
	// Only lists the tools that are offered. It is nil if all are. Except wins over it.
	Only, Except []string
	// AlwaysLoad exempts the server from deferral.
	AlwaysLoad bool
	// Subagent names the one that alone gets the server, which then adds nothing to the turns of the main conversation.
	Subagent string
	Preferences
}

// Preferences are a client's settings that bear on the tools of all its servers.
type Preferences struct {
	// Rules match the names that the client gives to tools. The last that matches wins.
	Rules []ToolRule
	// Deferral holds the settings that say when tools are deferred, by the client's names for them.
	Deferral map[string]string
}

var notInName = lazyregexp.New(`[^\w-]`)

// AsToolName replaces the characters that a client leaves out of the names that it gives to tools.
func AsToolName(name string) string { return notInName().ReplaceAllString(name, "_") }

// ToolRule offers or hides the tools that a pattern matches.
type ToolRule struct {
	Pattern string
	Offered bool
}

// Matches takes * in the pattern for any text.
func (r ToolRule) Matches(name string) bool { return wildcard.Matches(r.Pattern, name) }

// filters names the keys of an entry that choose among its tools.
type filters struct {
	only, except string
	// emptyIsAll is true if an empty list under only offers every tool, and not none.
	emptyIsAll bool
}

func (e entry) use(preferences Preferences) Use {
	use := Use{Client: e.client.id, Name: e.Key, Preferences: preferences}
	keys := e.client.filters
	if keys.except != "" {
		use.Except = e.Get(keys.except).Texts()
	}
	if only := e.Get(keys.only); keys.only != "" && !only.IsAbsent() {
		use.Only = append([]string{}, only.Texts()...)
	}
	if slices.Contains(use.Only, "*") || keys.emptyIsAll && len(use.Only) == 0 {
		use.Only = nil
	}
	if e.client.refineUse != nil {
		e.client.refineUse(e, &use)
	}
	return use
}

// deferralKeys reads these keys of the settings.
func deferralKeys(keys ...string) func(Machine, layeredSettings) Preferences {
	return func(_ Machine, settings layeredSettings) Preferences {
		values := map[string]string{}
		for _, key := range keys {
			values[key] = settings.last(key).Text()
		}
		return Preferences{Deferral: values}
	}
}

func claudeCodePreferences(machine Machine, settings layeredSettings) Preferences {
	preferences := Preferences{Deferral: map[string]string{}}
	for _, name := range []string{"ENABLE_TOOL_SEARCH", "ANTHROPIC_BASE_URL"} {
		preferences.Deferral[name] = machine.env(name)
		if value := settings.last("env." + name); !value.IsAbsent() {
			preferences.Deferral[name] = value.Text()
		}
	}
	for _, pattern := range settings.all("permissions.deny") {
		if server, ok := strings.CutPrefix(pattern, "mcp__"); ok && !strings.Contains(server, "__") && !strings.HasSuffix(server, "*") {
			pattern += "__*" // a server's name stands for all its tools
		}
		preferences.Rules = append(preferences.Rules, ToolRule{Pattern: pattern})
	}
	return preferences
}

func openCodePreferences(_ Machine, settings layeredSettings) (preferences Preferences) {
	for _, rule := range settings.members("tools") {
		preferences.Rules = append(preferences.Rules, ToolRule{rule.Key, !rule.IsFalse()})
	}
	return preferences
}

func claudeCodeUse(e entry, use *Use) { use.AlwaysLoad = e.Get("alwaysLoad").IsTrue() }

func copilotUse(e entry, use *Use) { use.AlwaysLoad = e.Get("deferTools").Text() == "never" }

// openCodeUse tells the versions apart by their configs: only the second has mcp.servers, and only it defers.
func openCodeUse(e entry, use *Use) { use.AlwaysLoad = e.under != "mcp.servers" }

// amazonQUse applies an agent's "tools", in which @SERVER stands for all of a server's and @SERVER/TOOL for one.
func amazonQUse(e entry, use *Use) {
	list := e.document.Root().Get("tools")
	if list.IsAbsent() || slices.Contains(list.Texts(), "*") || slices.Contains(list.Texts(), "@"+e.Key) {
		return
	}
	use.Rules = []ToolRule{{Pattern: "*"}}
	for _, name := range list.Texts() {
		if tool, ok := strings.CutPrefix(name, "@"+e.Key+"/"); ok {
			use.Rules = append(use.Rules, ToolRule{tool, true})
		}
	}
}
