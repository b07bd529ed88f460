package discover

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// KnownProjects returns the existing folders that the clients' own state names as projects, sorted.
// Being named says nothing about trust. A file that cannot be read is passed over, and is no error of the scan.
func (c *Configs) KnownProjects() []string {
	state := newConfigs(c.machine)
	var named []string
	for _, source := range [][2]string{
		{"{claude-state}/.claude.json", "projects"}, {"{codex}/config.toml", "projects"}, {"{gemini}/projects.json", "projects"},
	} {
		for _, project := range state.settings(Trust{}, source[0]).members(source[1]) {
			named = append(named, project.Key)
		}
	}
	for _, file := range state.settings(Trust{}, "{gemini}/trustedFolders.json") {
		for _, folder := range file.Root().Members() {
			named = append(named, folder.Key)
		}
	}
	copilot := state.settings(Trust{}, copilotSettingsPaths...)
	named = slices.Concat(named, copilot.all("trustedFolders"), copilot.all("trusted_folders"), state.editorWorkspaces())

	var folders []string
	for _, folder := range named {
		// Merely looking at a network path would log in to its host.
		if folder = filepath.Clean(folder); filepath.IsAbs(folder) && !strings.HasPrefix(folder, `\\`) && store.IsFolder(folder) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	seen := map[string]bool{}
	return slices.DeleteFunc(folders, func(folder string) bool {
		resolved, err := filepath.EvalSymlinks(folder)
		isRepeated := err != nil || seen[resolved]
		seen[resolved] = true
		return isRepeated
	})
}

// editorWorkspaces returns the folders that VS Code and Cursor have opened, by themselves or in a workspace of several.
func (c *Configs) editorWorkspaces() (folders []string) {
	for _, installation := range append([]string{"{app}/Cursor"}, vscodeInstallations...) {
		for _, file := range c.settings(Trust{}, installation+"/User/workspaceStorage/*/workspace.json") {
			folders = append(folders, localPath(file.Root().Get("folder").Text()))
			path := localPath(file.Root().Get("workspace").Text())
			if path == "" || c.read(path) == nil {
				continue
			}
			for _, member := range c.read(path).Root().Get("folders").Elements() {
				folder := member.Get("path").Text()
				if folder != "" && !filepath.IsAbs(folder) {
					folder = filepath.Join(filepath.Dir(path), folder)
				}
				folders = append(folders, folder, localPath(member.Get("uri").Text()))
			}
		}
	}
	return folders
}

// localPath returns "" for anything but a file: URI of this machine.
func localPath(uri string) string {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" || address.Host != "" || strings.HasPrefix(address.Path, "//") {
		return ""
	}
	if rest := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(address.Path)
}
