package discover

import (
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var vscodeInstallations = []string{"{app}/Code", "{app}/Code - Insiders", "{home}/.vscode-server/data"}

// inVSCode returns these files in the user's folder of each installation of VS Code.
func inVSCode(files ...location) (locations []location) {
	for _, folder := range vscodeInstallations {
		for _, file := range files {
			file.path, file.scope = folder+"/User/"+file.path, sdk.ScopeUser
			locations = append(locations, file)
		}
	}
	return locations
}

// vscodeUserSettings leave out a workspace's, which can neither approve all tools nor add another client's file.
var vscodeUserSettings = risingPaths(inVSCode(location{path: "profiles/*/settings.json"}, location{path: "settings.json"}))

// vscodeBorrowed are the files of other clients that VS Code loads beside its own.
var vscodeBorrowed = []location{
	{path: "{project}/.mcp.json", scope: sdk.ScopeProject, standalone: true, variables: shellVariables, borrowedBy: vscodeInstallations},
	{path: "{copilot}/mcp-config.json", scope: sdk.ScopeUser, standalone: true, variables: shellVariables, borrowedBy: vscodeInstallations},
	{path: "{project}/.cursor/mcp.json", scope: sdk.ScopeProject, standalone: true, when: vscodeDiscovers("cursor-workspace")},
	{path: "{home}/.cursor/mcp.json", scope: sdk.ScopeUser, standalone: true, when: vscodeDiscovers("cursor-global")},
	{path: "{app}/Claude/claude_desktop_config.json", scope: sdk.ScopeUser, standalone: true, when: vscodeDiscovers("claude-desktop")},
	{path: "{home}/.codeium/windsurf/mcp_config.json", scope: sdk.ScopeUser, standalone: true, when: vscodeDiscovers("windsurf")},
}

// vscodeDiscovers reads a setting that is one switch for all sources, or has one for each.
func vscodeDiscovers(source string) func(*Configs) bool {
	return func(c *Configs) bool {
		return slices.ContainsFunc(c.settings(Trust{}, vscodeUserSettings...), func(file *document) bool {
			enabled := file.Root().Get("chat.mcp.discovery.enabled")
			return enabled.IsTrue() || enabled.Get(source).IsTrue()
		})
	}
}

// approvedByVSCode goes by the installation or profile that holds the entry. An entry from another file may be loaded by any of them.
func approvedByVSCode(e entry, settings layeredSettings) []string {
	isOwn := e.scope == sdk.ScopeUser && !e.standalone
	if isOwn {
		settings = slices.DeleteFunc(slices.Clone(settings), func(file *document) bool {
			return !store.IsInside(e.document.Path, filepath.Dir(file.Path))
		})
		settings = settings[max(len(settings)-1, 0):]
	}
	approvesAll := func(file *document) bool {
		current := file.Root().Get("chat.tools.global.autoApprove")
		return current.IsTrue() || current.IsAbsent() && file.Root().Get("chat.tools.autoApprove").IsTrue()
	}
	if e.Get("sandboxEnabled").IsTrue() || slices.ContainsFunc(settings, approvesAll) {
		return []string{"*"}
	}
	return nil
}
