package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

// Use is what one client's configs say about the tools of one server.
type Use struct {
	// Name is the server's name in that client.
	Client, Name string
	// File holds its entry.
	File string
	// Only lists the tools that are offered. It is nil if all are. Except wins over it.
	Only, Except []string
	// AlwaysLoad exempts the server from deferral. With AlwaysDefer, no tool can exempt itself.
	AlwaysLoad, AlwaysDefer bool
	// Subagent names the subagent that alone gets the server, which then adds nothing to the turns of the main conversation.
	Subagent string
	// AskRules match the names that the client gives to tools. The last that matches wins.
	AskRules []AskRule
	Preferences
}

// Preferences are a client's settings that bear on all that it loads.
type Preferences struct {
	// Rules match the names that the client gives to tools. The last that matches wins.
	Rules []ToolRule
	// Loading holds the settings that say when tools are deferred and where texts are cut, by the client's names for them.
	Loading map[string]string
}

var notInName = lazyregexp.New(`[^\w-]`)

// AsToolName replaces the characters that a client leaves out of the names that it gives to tools.
func AsToolName(name string) string { return notInName().ReplaceAllString(name, "_") }

// ToolRule offers or hides the tools that a pattern matches.
type ToolRule struct {
	Pattern string
	Offered bool
}

// Matches reports whether a name fits the pattern, in which * stands for any text.
func (r ToolRule) Matches(name string) bool { return wildcard.Matches(r.Pattern, name) }

// filters names the keys of an entry that choose among its tools.
type filters struct {
	only, except string
	// emptyIsAll is true if an empty allow-list offers every tool, and false if it offers none.
	emptyIsAll bool
}

func (e entry) use(preferences Preferences) Use {
	use := Use{Client: e.client.id, Name: e.Key, File: e.document.Path, Preferences: preferences}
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

// loadingKeys reads these keys of the settings.
func loadingKeys(keys ...string) func(Machine, layeredSettings) Preferences {
	return func(_ Machine, settings layeredSettings) Preferences {
		values := map[string]string{}
		for _, key := range keys {
			values[key] = settings.last(key).Text()
		}
		return Preferences{Loading: values}
	}
}

// Preferences returns those of one client, whether or not it has a server.
func (c *Configs) Preferences(id string, trust Trust) Preferences {
	for _, client := range clients {
		if client.id == id && client.preferences != nil {
			return client.preferences(c.machine, c.settings(trust, client.settings...))
		}
	}
	return Preferences{}
}

var claudeCodeLoadingVariables = []string{
	"ENABLE_TOOL_SEARCH", "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", "CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH",
	"ANTHROPIC_MODEL", "CLAUDE_CODE_DISABLE_1M_CONTEXT", "SLASH_COMMAND_TOOL_CHAR_BUDGET",
}

func claudeCodePreferences(machine Machine, settings layeredSettings) Preferences {
	preferences := loadingKeys("model", "skillListingBudgetFraction")(machine, settings)
	for _, name := range claudeCodeLoadingVariables {
		preferences.Loading[name] = machine.env(name)
		if value := settings.last("env." + name); !value.IsAbsent() {
			preferences.Loading[name] = value.Text()
		}
	}
	for _, override := range settings.members("skillOverrides") {
		preferences.Loading["skillOverrides."+override.Key] = override.Text()
	}
	for _, pattern := range settings.all("permissions.deny") {
		preferences.Rules = append(preferences.Rules, ToolRule{Pattern: claudeCodePattern(pattern)})
	}
	return preferences
}

// claudeCodePattern turns a rule into a pattern. A server's name alone stands for all its tools.
func claudeCodePattern(rule string) string {
	if server, ok := strings.CutPrefix(rule, "mcp__"); ok && !strings.Contains(server, "__") && !strings.HasSuffix(server, "*") {
		return rule + "__*"
	}
	return rule
}

func openCodePreferences(_ Machine, settings layeredSettings) (preferences Preferences) {
	for _, rule := range settings.members("tools") {
		preferences.Rules = append(preferences.Rules, ToolRule{rule.Key, !rule.IsFalse()})
	}
	if settings.last("permission").Text() == "deny" {
		preferences.Rules = append(preferences.Rules, ToolRule{Pattern: "*"})
	}
	for _, rule := range settings.members("permission") {
		preferences.Rules = append(preferences.Rules, ToolRule{rule.Key, cmp.Or(rule.Text(), rule.Get("*").Text()) != "deny"})
	}
	return preferences
}

func codexPreferences(machine Machine, settings layeredSettings) Preferences {
	preferences := loadingKeys("model", "project_doc_max_bytes", "features.omit_skill_descriptions")(machine, settings)
	if profile := settings.last("profile").Text(); profile != "" {
		preferences.Loading["model"] = cmp.Or(settings.last("profiles."+profile+".model").Text(), preferences.Loading["model"])
	}
	return preferences
}

// copilotPreferences keeps no address, which may hold a password.
func copilotPreferences(machine Machine, settings layeredSettings) Preferences {
	preferences := loadingKeys("toolSearch")(machine, settings)
	if machine.env("COPILOT_PROVIDER_BASE_URL") != "" {
		preferences.Loading["COPILOT_PROVIDER_BASE_URL"] = "set"
	}
	return preferences
}

func claudeCodeUse(e entry, use *Use) {
	use.AlwaysLoad, use.AlwaysDefer = e.Get("alwaysLoad").IsTrue(), e.Get("alwaysLoad").IsFalse()
}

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
