package discover

import "path/filepath"

// cursorPlugins are all taken to be on, since no file is known to hold their switches.
func cursorPlugins(c *Configs) (plugins []*plugin) {
	add := func(name, from, root string) {
		p := c.newPlugin(name, from, root, ".cursor-plugin/plugin.json", claudeManifest)
		p.folders, p.anchorsPaths = map[string]string{"CURSOR_PLUGIN_ROOT": root, "CLAUDE_PLUGIN_ROOT": root}, true
		if p.declared("mcpServers").IsAbsent() {
			p.serverFiles = []string{".mcp.json", "mcp.json"}
		}
		plugins = append(plugins, p)
	}
	for _, root := range c.foldersAt("{home}/.cursor/plugins/local/*") {
		add(filepath.Base(root), "local", root)
	}
	for _, versions := range c.foldersAt("{home}/.cursor/plugins/cache/*/*") {
		if name, from := namesOf(versions); newestIn(versions) != "" {
			add(name, from, newestIn(versions))
		}
	}
	return plugins
}
