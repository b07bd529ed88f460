package loading

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The tokens of Codex's own words.
const (
	codexResourceTools = 369
	codexToolWrapping  = 7
	codexFilesHeading  = 14
	codexProjectMark   = 6
	codexRolesHeading  = 461
)

// These are the bytes that Codex's lists may take, after its built-in entries.
const (
	codexServersBudget = 3_970
	codexSkillsBudget  = 19_750
)

var (
	// These models call tools from JavaScript. The first is the default.
	codexScriptingModel = lazyregexp.New(`^$|(^|/)gpt-(5\.6|[6-9][.\d]*|daybreak)-`)
	codexSearchingModel = lazyregexp.New(`(^|/)gpt-5\.5`)
)

func codex(s situation) verdict {
	if model := s.settings["model"]; codexScriptingModel().MatchString(model) || codexSearchingModel().MatchString(model) {
		return verdict{defers: true, rule: "defers every tool, and names only the servers"}
	}
	return verdict{rule: "sends every tool, since it does not know its model"}
}

func codexServers(r request) (sent serverTokens) {
	if !r.defers {
		sent = r.tools(func(tool sdk.Tool) int { return codexToolWrapping + codexSchemaChange(tool) })
	}
	if !codexScriptingModel().MatchString(r.settings["model"]) {
		sent.tools += codexResourceTools
	}
	hasNoTools := func(server *usedServer) bool { return len(server.sent)+len(server.deferred) == 0 }
	servers := slices.DeleteFunc(slices.Clone(r.servers), hasNoTools)
	for _, server := range servers {
		name := "mcp__" + strings.ReplaceAll(discover.AsToolName(server.use.Name), "-", "_")
		text := strings.TrimSpace(server.Surface.Instructions)
		if !r.defers {
			if sent.tools += tokens.Count(`{"type":"namespace","name":"` + name + `","description":"","tools":[]}`); text == "" {
				sent.tools += tokens.Count("Tools in the " + name + " namespace.")
			}
			sent.instructions += tokens.Count(text)
			continue
		}
		line := "- " + name
		sent.names += tokens.Count(line + "\n")
		if first, _, _ := strings.Cut(text, "\n"); first != "" {
			room := min(250, codexServersBudget/len(servers)-len(line+": \n"))
			sent.instructions += tokens.Count(line+": "+cut(first, room-len("..."), "...")+"\n") - tokens.Count(line+"\n")
		}
	}
	return sent
}

func codexArtifacts(s settings, used []*usedArtifact) {
	room, hasOwn, hasProject := int(s.number("project_doc_max_bytes", 32<<10)), false, false
	var first *usedArtifact
	var deepest string
	sendFiles(used, codexFilesHeading, func(a *usedArtifact, file sdk.ArtifactFile) int {
		text := file.Text
		if !a.isOfProject() {
			hasOwn = true
			return tokens.Count(text)
		}
		text = text[:min(len(text), room)]
		if room -= len(text); text != "" {
			first, hasProject, deepest = a, true, max(deepest, filepath.Dir(file.File))
		}
		return tokens.Count(text)
	})
	if hasProject {
		if first.everyTurn += tokens.Count(" for " + deepest); hasOwn {
			first.everyTurn += codexProjectMark
		}
	}
	sendList(listed(used, sdk.KindSubagent), codexRolesHeading, func(a *usedArtifact) string {
		return a.use.Name + `: {\n` + a.Description + `\n}\n`
	})
	codexSkills(s, listed(used, sdk.KindSkill))
}

// codexSkills names each folder of skills once, and each skill by its path from there, until the budget is spent.
func codexSkills(s settings, skills []*usedArtifact) {
	room, roots := codexSkillsBudget, map[string]bool{}
	sendList(skills, 0, func(a *usedArtifact) string {
		root, path := codexSkillRoot(filepath.ToSlash(a.File))
		entry := "- " + a.use.Name + ": "
		if s["features.omit_skill_descriptions"] == "false" {
			entry += cut(oneLine(a.Description), min(1021, codexSkillsBudget/len(skills)-len(entry+path)), "...") + " "
		}
		if entry += "(file: r1/" + path + ")\n"; !roots[root] {
			entry, roots[root] = entry+fmt.Sprintf("- `r1` = `%s`\n", root), true
		}
		if room -= len(entry); room < 0 {
			return ""
		}
		return entry
	})
}

var codexRoot = lazyregexp.New(`^(.*/plugins/cache/[^/]+|.*/skills)/(.*)$`)

func codexSkillRoot(file string) (root, path string) {
	if parts := codexRoot().FindStringSubmatch(file); parts != nil {
		return parts[1], parts[2]
	}
	return "", file
}
