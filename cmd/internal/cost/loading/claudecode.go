package loading

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The tokens of Claude Code's own words.
const (
	claudeInstructionsHeading = 21
	claudeResourceToolNames   = 19
	claudeResourceTools       = 467
	claudeFilesHeading        = 45
	claudeFileLabel           = 12
	claudeMemoryHeading       = 35
)

// claudeOwnSkills is the number of characters that its built-in skills take of the listing's budget.
const claudeOwnSkills = 6_315

var (
	currentClaude  = lazyregexp.New(`^(|default|best|opus|opusplan|sonnet|haiku)$|claude-[a-z]+-(4-[7-9]\b|[5-9])`)
	claudeProperty = lazyregexp.New(`^[\w.-]{1,64}$`)
	// A fence is matched too, so that a comment in it stays.
	fenceOrComment = lazyregexp.New("(?ms)^ {0,3}(?:```.*?^ {0,3}```|~~~.*?^ {0,3}~~~|<!--.*?-->\n?)")
)

func (s settings) claudeModel() string {
	return strings.ToLower(cmp.Or(s["ANTHROPIC_MODEL"], s["model"]))
}

// claudeWindow returns the size of the context window, and how many characters the client assumes for a token of that model.
func (s settings) claudeWindow() (size, charactersPerToken float64) {
	model, isLong := strings.CutSuffix(s.claudeModel(), "[1m]")
	size, charactersPerToken = window, 4
	if currentClaude().MatchString(model) {
		isLong, charactersPerToken = true, 3
	}
	if isLong && !s.isOn("CLAUDE_CODE_DISABLE_1M_CONTEXT") {
		size = 1_000_000
	}
	return size, charactersPerToken
}

func claudeCode(s situation) verdict {
	search := strings.ToLower(s.settings["ENABLE_TOOL_SEARCH"])
	mode, percent, _ := strings.Cut(search, ":")
	switch {
	case s.settings.isOn("CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS"):
		return verdict{rule: "sends every tool, since CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS is on"}
	case slices.Contains([]string{"false", "0", "no", "off"}, search):
		return verdict{rule: "sends every tool, since ENABLE_TOOL_SEARCH is off"}
	case !allows(s.rules, "ToolSearch"):
		return verdict{rule: "sends every tool, since ToolSearch is denied"}
	case strings.Contains(s.settings.claudeModel(), "claude-3-5-haiku"):
		return verdict{rule: "sends every tool, since its model cannot search for them"}
	case mode == "auto":
		size, _ := s.settings.claudeWindow()
		return s.fromTokens(numberOr(percent, 10)*size/100, "ENABLE_TOOL_SEARCH")
	}
	return verdict{defers: true, rule: "defers every tool that is not marked alwaysLoad"}
}

// claudeCodeDrops reports whether Claude Code drops a tool.
// It is also true for schema faults that the client does not repair, and that would fail the whole request.
func claudeCodeDrops(tool sdk.Tool, name string) bool {
	isRefused := func(param sdk.Param) bool { return param.Depth == 1 && !claudeProperty().MatchString(param.Name) }
	return tool.AppOnly || len(name) > 128 || slices.ContainsFunc(tool.Params, isRefused) ||
		jsonio.ObjectOf(tool.InputSchema)["type"] == nil
}

func claudeCodeServers(r request) serverTokens {
	const mark = "… [truncated]"
	longest := int(r.settings.number("CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH", 4096))
	sent := r.tools(func(tool sdk.Tool) int {
		if len(tool.Description) <= longest || tool.ServedTokens != nil {
			return 0
		}
		return tokens.Count(cut(tool.Description, longest, mark)) - tool.DescriptionTokens
	})
	sent.instructions = r.instructions(claudeInstructionsHeading, func(server, text string) int {
		return tokens.Count("## " + server + "\n" + cut(text, longest, mark) + "\n\n")
	})
	switch {
	case !r.offersResources():
	case r.defers:
		sent.names += claudeResourceToolNames
	default:
		sent.tools += claudeResourceTools
	}
	return sent
}

func claudeCodeArtifacts(s settings, used []*usedArtifact) {
	isMemory := func(a *usedArtifact) bool { return a.AutoMemory }
	sendFiles(lists.Filter(used, func(a *usedArtifact) bool { return !isMemory(a) }), claudeFilesHeading, claudeCodeFile)
	sendFiles(lists.Filter(used, isMemory), claudeMemoryHeading, func(_ *usedArtifact, file sdk.ArtifactFile) int {
		lines := strings.Split(cut(strings.TrimSpace(file.Text), 25_000, ""), "\n")
		return claudeFileLabel + tokens.Count(file.File+"\n> "+strings.Join(lines[:min(len(lines), 200)], "\n> "))
	})
	sendList(listed(used, sdk.KindSubagent), 0, func(a *usedArtifact) string {
		tools := "All tools"
		if denied := a.field("disallowedTools"); denied != "" {
			tools += " except " + denied
		}
		return "- " + a.use.Name + ": " + a.Description + " (Tools: " + cmp.Or(a.field("tools"), tools) + ")\n"
	})
	claudeCodeSkills(s, listed(used, sdk.KindSkill, sdk.KindCommand))
}

func claudeCodeFile(_ *usedArtifact, file sdk.ArtifactFile) int {
	text := strings.TrimSpace(fenceOrComment().ReplaceAllStringFunc(body(file), func(block string) string {
		if strings.HasPrefix(strings.TrimSpace(block), "<!--") {
			return ""
		}
		return block
	}))
	if text == "" {
		return 0
	}
	return claudeFileLabel + tokens.Count(" "+file.File) + tokens.Count(text+"\n\n")
}

// claudeCodeSkills lists every name, and each description for which the budget still has room.
func claudeCodeSkills(s settings, skills []*usedArtifact) {
	size, charactersPerToken := s.claudeWindow()
	room := int(s.number("SLASH_COMMAND_TOOL_CHAR_BUDGET", size*charactersPerToken*s.number("skillListingBudgetFraction", 0.01)))
	room -= claudeOwnSkills
	for _, a := range skills {
		room -= len("- " + a.use.Name + "\n")
	}
	sendList(skills, 0, func(a *usedArtifact) string {
		rest := ": " + claudeCodeSummary(a)
		if alias := a.field("name"); a.Kind == sdk.KindSkill && alias != "" && !strings.HasSuffix(":"+a.use.Name, ":"+alias) {
			rest = " (" + a.use.Name[:strings.LastIndex(a.use.Name, ":")+1] + alias + ")" + rest
		}
		length := utf8.RuneCountInString(rest)
		if length > room || s["skillOverrides."+a.use.Name] == "name-only" {
			return "- " + a.use.Name + "\n"
		}
		room -= length
		return "- " + a.use.Name + rest + "\n"
	})
}

func claudeCodeSummary(a *usedArtifact) string {
	summary := a.Description
	if summary == "" && len(a.Files) > 0 {
		first, _, _ := strings.Cut(strings.TrimSpace(body(a.Files[0])), "\n")
		summary = cut(strings.TrimLeft(first, "# "), 97, "...")
	}
	if when := a.field("when_to_use"); when != "" {
		summary += " - " + when
	}
	return cut(oneLine(summary), 1535, "…")
}
