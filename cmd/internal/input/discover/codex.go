package discover

import (
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// codexSettingsPaths are in rising priority.
var codexSettingsPaths = []string{
	"{codex-system}/config.toml", "{codex}/config.toml", "{project}/.codex/config.toml", "{codex-managed}/managed_config.toml",
}

func codexPlugins(c *Configs) (plugins []*plugin) {
	for _, versions := range c.foldersAt("{codex}/plugins/cache/*/*") {
		root := filepath.Join(versions, "local")
		if !store.IsFolder(root) {
			root = newestIn(versions)
		}
		if root == "" {
			continue
		}
		name, from := namesOf(versions)
		p := c.newPlugin(name, from, root, ".codex-plugin/plugin.json", claudeManifest)
		p.tunedIn = "{codex}/config.toml"
		if p.anchorsPaths = true; p.declared("mcpServers").IsAbsent() {
			p.serverFiles = []string{".mcp.json"}
		}
		p.off = func(trust Trust) string {
			reason := "not in [plugins]"
			for _, table := range c.settings(trust, codexSettingsPaths...).members("plugins") {
				switch enabled := table.Get("enabled"); {
				case table.Key != p.ID:
				case enabled.IsFalse():
					reason = "disabled in [plugins]"
				case enabled.IsTrue() || reason == "not in [plugins]":
					reason = ""
				}
			}
			return reason
		}
		plugins = append(plugins, p)
	}
	return plugins
}
