package discover

import (
	"path/filepath"
	"slices"
	"strings"
)

func addGeminiExtension(c *Configs, template entry) error {
	template.folders = geminiExtensionFolders(template, filepath.Dir(template.document.Path))
	_, err := c.addEntries(template, []string{"mcpServers"})
	return err
}

func geminiExtensionFolders(template entry, folder string) map[string]string {
	return map[string]string{"extensionPath": folder, "workspacePath": template.project, "/": separator, "pathSeparator": separator}
}

func geminiSwitches(c *Configs, trust Trust) switchedOff {
	settings := c.settings(trust, "{gemini}/settings.json", "{project}/.gemini/settings.json", "{gemini-system}/settings.json")
	allowed, excluded := settings.last("mcp.allowed").Texts(), settings.all("mcp.excluded")
	var disabled []string
	for _, enablement := range c.settings(trust, "{gemini}/mcp-server-enablement.json") {
		for _, server := range enablement.Root().Members() {
			if server.Get("enabled").IsFalse() {
				disabled = append(disabled, server.Key)
			}
		}
	}
	return func(_ entry, server *Server) string {
		isServer := func(name string) bool { return strings.EqualFold(name, server.Name) }
		switch {
		case slices.ContainsFunc(excluded, isServer):
			return "disabled by mcp.excluded"
		case len(allowed) > 0 && !slices.ContainsFunc(allowed, isServer):
			return "not in mcp.allowed"
		case slices.ContainsFunc(disabled, isServer):
			return "disabled in mcp-server-enablement.json"
		}
		return ""
	}
}
