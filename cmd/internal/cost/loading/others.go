package loading

import (
	"html"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The tokens of Gemini CLI's own words.
const (
	geminiAddedParameter  = 57
	geminiContextHeading  = 180
	geminiProjectTags     = 17
	geminiImportTags      = 10
	geminiInstructionTags = 26
)

func geminiServers(r request) serverTokens {
	sent := r.tools(func(sdk.Tool) int { return geminiAddedParameter })
	sent.instructions = r.instructions(geminiProjectTags, func(server, text string) int {
		return geminiInstructionTags + tokens.Count(server+"\n"+text)
	})
	return sent
}

func geminiArtifacts(_ settings, used []*usedArtifact) {
	wrapped := func(_ *usedArtifact, file sdk.ArtifactFile) int {
		if file.Role == sdk.RoleImport {
			return geminiImportTags + 2*tokens.Count(file.Name) + tokens.Count(file.Text)
		}
		return 2*tokens.Count("--- Context from: "+file.File+" ---\n") + tokens.Count(file.Text)
	}
	sendFiles(lists.Filter(used, func(a *usedArtifact) bool { return !a.isOfProject() }), geminiContextHeading, wrapped)
	sendFiles(lists.Filter(used, (*usedArtifact).isOfProject), geminiProjectTags, wrapped)
	sendList(listed(used, sdk.KindSubagent), 0, func(a *usedArtifact) string { return "- " + a.use.Name + " -> " + a.Description + "\n" })
	// The tool that activates a skill repeats its name twice.
	sendList(listed(used, sdk.KindSkill), 0, func(a *usedArtifact) string {
		return skillElement("  ", a.use.Name, a.Description, a.File) + ", '" + a.use.Name + `',"` + a.use.Name
	})
}

// The tokens of Copilot CLI's and OpenCode's own words.
const (
	functionWrapping      = 6
	copilotFileTags       = 9
	copilotImportTags     = 16
	copilotAgentHeading   = 8
	copilotPatternNote    = 6
	copilotTableHeading   = 88
	openCodeResourceTools = 286
	openCodeClosedRoot    = 4
	openCodeServersTags   = 12
)

// copilotSkillsBudget is in characters. Past it, Copilot CLI lists only names.
const copilotSkillsBudget = 15_000

// copilotServers sends no instructions, and moves a pattern into the description.
func copilotServers(r request) serverTokens {
	return r.tools(func(tool sdk.Tool) int {
		return functionWrapping + copilotPatternNote*strings.Count(string(tool.InputSchema), `"pattern":"`)
	})
}

func copilotArtifacts(_ settings, used []*usedArtifact) {
	sendFiles(used, 0, func(_ *usedArtifact, file sdk.ArtifactFile) int {
		switch {
		case file.Role == sdk.RoleImport:
			return copilotImportTags + tokens.Count(file.File) + tokens.Count(file.Text)
		case strings.HasSuffix(file.File, ".instructions.md"):
			return tokens.Count(file.Text)
		}
		return copilotFileTags + tokens.Count(file.Text)
	})
	isForSomeFiles := func(a *usedArtifact) bool {
		return strings.HasSuffix(a.File, ".instructions.md") && a.use.Loading != sdk.LoadsAlways
	}
	sendList(lists.Filter(used, isForSomeFiles), copilotTableHeading, func(a *usedArtifact) string {
		return "| " + a.field("applyTo") + " | '.github/instructions/" + filepath.Base(a.File) + "' | " + a.Description + " |\n"
	})
	sendList(listed(used, sdk.KindSubagent), copilotAgentHeading, func(a *usedArtifact) string {
		return `\n- **` + a.use.Name + "**: " + a.Description + `","` + a.use.Name
	})
	room := copilotSkillsBudget
	sendList(listed(used, sdk.KindSkill, sdk.KindCommand), 0, func(a *usedArtifact) string {
		element := skillElement("", a.use.Name, html.EscapeString(a.Description), a.Scope)
		if room -= len(element); room < 0 {
			return ", " + a.use.Name
		}
		return element
	})
}

func openCodeServers(r request) serverTokens {
	sent := r.tools(func(tool sdk.Tool) int {
		if strings.Contains(string(tool.InputSchema), `"additionalProperties"`) {
			return functionWrapping
		}
		return functionWrapping + openCodeClosedRoot
	})
	if r.offersResources() {
		sent.tools += openCodeResourceTools
	}
	sent.instructions = r.instructions(openCodeServersTags, func(server, text string) int {
		return tokens.Count(`  <server name="` + server + "\">\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n  </server>\n")
	})
	return sent
}

func openCodeArtifacts(_ settings, used []*usedArtifact) {
	sendFiles(used, 0, func(_ *usedArtifact, file sdk.ArtifactFile) int {
		return tokens.Count("Instructions from: " + file.File + "\n" + file.Text + "\n")
	})
	sendList(listed(used, sdk.KindSubagent), 0, func(a *usedArtifact) string { return `\n- ` + a.use.Name + ": " + a.Description })
	sendList(listed(used, sdk.KindSkill), 0, func(a *usedArtifact) string { return skillElement("  ", a.use.Name, a.Description, a.File) })
}

// skillElement is a skill's entry in the XML listing that the Agent Skills format suggests.
func skillElement(indent, name, description, location string) string {
	lines := []string{
		"<skill>", "  <name>" + name + "</name>", "  <description>" + description + "</description>",
		"  <location>" + location + "</location>", "</skill>",
	}
	return indent + strings.Join(lines, "\n"+indent) + "\n"
}
