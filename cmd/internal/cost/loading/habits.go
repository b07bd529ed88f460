package loading

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// window is the size of the context window that is assumed where no config names the model. Some thresholds are a share of it.
const window = 200_000

// habit is how one client builds a request. The zero habit sends every tool and wraps nothing, which is assumed.
//
// A constant that stands for a client's own words is their o200k_base count, measured in the version that CI runs.
type habit struct {
	// nameFormat makes the name that the model sees from the server's and the tool's.
	nameFormat string
	// exemptingMeta is the key of a tool's _meta that keeps it from being deferred.
	exemptingMeta string
	// drops is true for a tool that the client keeps from the model, whatever its config says.
	drops       func(tool sdk.Tool, nameInClient string) bool
	decide      func(situation) verdict
	sendServers func(request) serverTokens
	// sendArtifacts sets the everyTurn of each artifact.
	sendArtifacts func(settings, []*usedArtifact)
}

// settings holds a client's settings, under the client's own names.
type settings map[string]string

func (s settings) number(key string, fallback float64) float64 { return numberOr(s[key], fallback) }

func (s settings) isOn(key string) bool {
	return slices.Contains([]string{"true", "1", "yes", "on"}, strings.ToLower(s[key]))
}

// situation is what a client knows when it decides.
type situation struct {
	settings   settings
	rules      []discover.ToolRule
	deferrable Share
	offered    int
}

type verdict struct {
	defers  bool
	rule    string
	assumed bool
}

func always(v verdict) func(situation) verdict { return func(situation) verdict { return v } }

var habits = map[string]habit{
	"claude-code": {
		nameFormat: "mcp__%s__%s", exemptingMeta: "anthropic/alwaysLoad", drops: claudeCodeDrops,
		decide: claudeCode, sendServers: claudeCodeServers, sendArtifacts: claudeCodeArtifacts,
	},
	"codex": {
		drops:  func(tool sdk.Tool, _ string) bool { return tool.AppOnly },
		decide: codex, sendServers: codexServers, sendArtifacts: codexArtifacts,
	},
	"gemini-cli": {
		nameFormat: "mcp_%s_%s", decide: always(verdict{rule: "sends every tool"}),
		sendServers: geminiServers, sendArtifacts: geminiArtifacts,
	},
	"copilot-cli": {nameFormat: "%s-%s", decide: copilot, sendServers: copilotServers, sendArtifacts: copilotArtifacts},
	"opencode":    {nameFormat: "%s_%s", decide: openCode, sendServers: openCodeServers, sendArtifacts: openCodeArtifacts},
	"cursor":      {decide: always(verdict{defers: true, rule: "defers every tool"})},
	"vscode":      {nameFormat: "mcp_%.13s_%s", decide: always(verdict{true, "defers every tool, on current Claude and GPT models", true})},
	"windsurf":    {decide: windsurf},
	"kiro":        {decide: kiro},
	"roo":         {nameFormat: "mcp--%s--%s"},
	"goose":       {nameFormat: "%s__%s"},
}

func (h habit) nameOf(server, tool string) string {
	if h.nameFormat == "" {
		return tool
	}
	return discover.AsToolName(fmt.Sprintf(h.nameFormat, server, tool))
}

func numberOr(text string, fallback float64) float64 {
	if value, err := strconv.ParseFloat(text, 64); err == nil && value >= 0 {
		return min(value, 1e9)
	}
	return fallback
}

// fromTokens defers tools above a threshold of tokens.
// The verdict is only assumed, because the client uses its own tokenizer and its model's window.
func (s situation) fromTokens(threshold float64, setting string) verdict {
	return verdict{float64(s.deferrable.Tokens) >= threshold, fmt.Sprintf("defers from %.0f tokens, by %s", threshold, setting), true}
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
	share := s.settings.number("toolSearch.minPct", 5) * window / 100
	return s.fromTokens(min(share, s.settings.number("toolSearch.minTokens", 50_000)), "the CLI's toolSearch")
}

// copilot is Copilot's rule.
// Its verdict is only assumed, because the threshold is documented only roughly and built-in tools count towards it.
func copilot(s situation) verdict {
	if s.settings["toolSearch"] == "false" {
		return verdict{rule: "sends every tool, since toolSearch is off"}
	}
	if s.settings["COPILOT_PROVIDER_BASE_URL"] != "" {
		return verdict{rule: "sends every tool, since COPILOT_PROVIDER_BASE_URL is set"}
	}
	return verdict{s.offered >= 30, "defers from 30 tools", true}
}
