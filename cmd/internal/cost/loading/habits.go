package loading

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// window is the context window for a threshold that is a share of it. No config says which model a session uses.
const window = 200_000

// habit is how one client treats tools. The zero habit sends them all, which is assumed.
type habit struct {
	// nameFormat makes the name that the model sees from the server's and the tool's.
	nameFormat string
	// exemptingMeta is the key of a tool's _meta that keeps it from being deferred.
	exemptingMeta string
	// hidesAppOnly is true if it keeps a tool that is for an MCP App alone from the model.
	hidesAppOnly bool
	decide       func(situation) verdict
}

// situation is what a client knows when it decides.
type situation struct {
	settings   map[string]string
	deferrable Share
	offered    int
}

type verdict struct {
	defers  bool
	rule    string
	assumed bool
}

var habits = map[string]habit{
	"claude-code": {nameFormat: "mcp__%s__%s", exemptingMeta: "anthropic/alwaysLoad", hidesAppOnly: true, decide: claudeCode},
	"cursor":      {decide: func(situation) verdict { return verdict{defers: true, rule: "defers every tool"} }},
	"vscode":      {nameFormat: "mcp_%s_%s", decide: vscode},
	"windsurf":    {decide: windsurf},
	"codex": {nameFormat: "mcp__%s__%s", hidesAppOnly: true, decide: func(situation) verdict {
		return verdict{defers: true, rule: "defers every tool, from version 0.143", assumed: true}
	}},
	"opencode":    {nameFormat: "%s_%s", decide: openCode},
	"kiro":        {decide: kiro},
	"copilot-cli": {nameFormat: "%s-%s", decide: copilot},
}

func (h habit) nameOf(server, tool string) string {
	if h.nameFormat == "" {
		return tool
	}
	return discover.AsToolName(fmt.Sprintf(h.nameFormat, server, tool))
}

func numberOr(text string, fallback float64) float64 {
	if value, err := strconv.ParseFloat(text, 64); err == nil && value >= 0 {
		return value
	}
	return fallback
}

// fromTokens is assumed, since the client counts with its own tokenizer and against its model's window.
func (s situation) fromTokens(threshold float64, setting string) verdict {
	return verdict{float64(s.deferrable.Tokens) >= threshold, fmt.Sprintf("defers from %.0f tokens, by %s", threshold, setting), true}
}

func claudeCode(s situation) verdict {
	search, base := strings.ToLower(s.settings["ENABLE_TOOL_SEARCH"]), s.settings["ANTHROPIC_BASE_URL"]
	mode, percent, _ := strings.Cut(search, ":")
	address, err := url.Parse(base)
	switch {
	case mode == "auto":
		return s.fromTokens(numberOr(percent, 10)*window/100, "ENABLE_TOOL_SEARCH")
	case slices.Contains([]string{"false", "0", "no", "off"}, search):
		return verdict{rule: "sends every tool, since ENABLE_TOOL_SEARCH is off"}
	case search == "" && base != "" && (err != nil || address.Hostname() != "api.anthropic.com"):
		return verdict{rule: "sends every tool, since ANTHROPIC_BASE_URL is a third party's"}
	}
	return verdict{defers: true, rule: "defers every tool that is not marked alwaysLoad"}
}

func vscode(s situation) verdict {
	threshold := numberOr(s.settings["github.copilot.chat.virtualTools.threshold"], 128)
	if threshold == 0 {
		return verdict{rule: "sends every tool, since virtual tools are off", assumed: true}
	}
	return verdict{float64(s.offered) > threshold, fmt.Sprintf("defers above %.0f tools", threshold), true}
}

func windsurf(s situation) verdict {
	if s.offered > 100 {
		return verdict{rule: "sends every tool, but takes only 100 of these", assumed: true}
	}
	return verdict{rule: "sends every tool", assumed: true}
}

func openCode(s situation) verdict {
	if s.deferrable.Tools == 0 {
		return verdict{rule: "sends every tool of a version 1 config"}
	}
	return verdict{defers: true, rule: "defers the tools of a version 2 config", assumed: true}
}

func kiro(s situation) verdict {
	if s.settings["toolSearch.enabled"] != "true" {
		return verdict{rule: "sends every tool, since toolSearch.enabled is off"}
	}
	share := numberOr(s.settings["toolSearch.minPct"], 5) * window / 100
	return s.fromTokens(min(share, numberOr(s.settings["toolSearch.minTokens"], 50_000)), "the CLI's toolSearch")
}

// copilot is assumed, since the threshold is documented only roughly, and built-in tools count towards it.
func copilot(s situation) verdict {
	if s.settings["toolSearch"] == "false" {
		return verdict{rule: "sends every tool, since toolSearch is off"}
	}
	return verdict{s.offered >= 30, "defers from 30 tools", true}
}
