package discover

import (
	"path/filepath"
	"slices"
	"strings"
)

// settingsFiles hold a client's other settings too, so they are valid without a list of servers.
var settingsFiles = []string{
	"/opencode.json", "/opencode.jsonc", "/.claude.json", "/claude_desktop_config.json", "/.vscode/settings.json", "/user/settings.json",
	".code-workspace", "devcontainer.json", "zed/settings.json", "/.gemini/settings.json", "/.codex/config.toml", "/goose/config.yaml",
	"/.continue/config.yaml", "amp/settings.json", "amp/settings.jsonc",
}

// listsNoServer is true for a client's config that is valid and has no servers.
// It is false for a config that has servers under a mistyped key.
func listsNoServer(root node, path string) bool {
	if slices.ContainsFunc(root.Members(), holdsServers) {
		return false
	}
	path = strings.ToLower(filepath.ToSlash(path))
	isEmptyList := func(n node) bool {
		return slices.Contains([]string{"mcp", "mcpServers", "servers", "mcp_servers", "context_servers", "extensions", "inputs"}, n.Key) &&
			(n.IsAbsent() || n.Raw.Kind() == '{' && len(n.Members()) == 0 || n.Raw.Kind() == '[' && len(n.Elements()) == 0)
	}
	isPartOfGoose := func(n node) bool { return slices.Contains([]string{"builtin", "platform"}, n.Get("type").Text()) }
	return slices.ContainsFunc(root.Members(), isEmptyList) || slices.ContainsFunc(root.Get("extensions").Members(), isPartOfGoose) ||
		slices.ContainsFunc(settingsFiles, func(ending string) bool { return strings.HasSuffix(path, ending) })
}

func holdsServers(n node) bool {
	name := strings.ToLower(n.Key)
	return (strings.Contains(name, "mcp") || strings.Contains(name, "server")) &&
		slices.ContainsFunc(slices.Concat(n.Members(), n.Elements()), func(server node) bool {
			has := func(key string) bool { return !server.Get(key).IsAbsent() }
			return slices.ContainsFunc([]string{"command", "url", "httpUrl", "serverUrl"}, has)
		})
}
