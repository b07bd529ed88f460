package discover

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

func geminiExtensions(c *Configs) (plugins []*plugin) {
	for _, folder := range c.foldersAt("{gemini}/extensions/*") {
		root := folder
		if install := c.read(filepath.Join(folder, ".gemini-extension-install.json")); install != nil {
			if source := install.Root().Get("source").Text(); install.Root().Get("type").Text() == "link" && filepath.IsAbs(source) {
				root = filepath.Clean(source)
			}
		}
		p := c.newPlugin(filepath.Base(folder), "", root, "gemini-extension.json")
		if p.Manifest == "" {
			continue
		}
		p.Name = cmp.Or(p.declared("name").Text(), p.Name)
		p.ID, p.folders, p.env = p.Name, geminiExtensionFolders(root, c.machine.Dir), map[string]string{}
		stored, _ := readEnvFile(filepath.Join(folder, ".env"))
		for _, setting := range p.declared("settings").Elements() {
			if value, isSet := stored[setting.Get("envVar").Text()]; isSet {
				p.env[setting.Get("envVar").Text()] = value
			}
		}
		p.off = func(Trust) string { return c.geminiOverride(p.Name) }
		plugins = append(plugins, p)
	}
	return plugins
}

// geminiOverride applies the globs over the working directory, of which the last match wins.
func (c *Configs) geminiOverride(name string) (reason string) {
	enclosed := func(path string) string { return "/" + strings.Trim(strings.ReplaceAll(path, `\`, "/"), "/") + "/" }
	resolved, _ := filepath.EvalSymlinks(c.machine.Dir)
	for _, file := range c.settings(Trust{}, "{gemini}/extensions/extension-enablement.json") {
		for _, rule := range file.Root().Get(name).Get("overrides").Texts() {
			pattern, isOff := strings.CutPrefix(rule, "!")
			if pattern = enclosed(pattern); strings.HasSuffix(pattern, "*/") {
				pattern = strings.TrimSuffix(pattern, "/")
			}
			if wildcard.Matches(pattern, enclosed(c.machine.Dir)) || wildcard.Matches(pattern, enclosed(cmp.Or(resolved, c.machine.Dir))) {
				reason = map[bool]string{true: "disabled in extension-enablement.json"}[isOff]
			}
		}
	}
	return reason
}

func geminiExtensionFolders(folder, project string) map[string]string {
	return map[string]string{"extensionPath": folder, "workspacePath": project, "/": separator, "pathSeparator": separator}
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
