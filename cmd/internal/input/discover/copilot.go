package discover

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// copilotSettingsPaths are in rising priority. Older versions keep the settings in the first.
var copilotSettingsPaths = []string{"{copilot}/config.json", "{copilot}/settings.json"}

// copilotDirect stands for the marketplace of a plugin that was installed without one.
const copilotDirect = "_direct"

func copilotPlaces(file string) []string {
	return []string{file, ".plugin/" + file, ".github/plugin/" + file, pluginFolder + "/" + file}
}

func copilotPlugins(c *Configs) (plugins []*plugin) {
	settings := c.settings(Trust{}, copilotSettingsPaths...)
	roots, records, entries := map[string]string{}, map[string]node{}, map[string]declaration{}
	for _, root := range c.foldersAt("{copilot}/installed-plugins/*/*") {
		name, from := namesOf(root)
		roots[name+"@"+from] = root
	}
	for _, record := range settings.last("installedPlugins").Elements() {
		id := record.Get("name").Text() + "@" + cmp.Or(record.Get("marketplace").Text(), copilotDirect)
		records[id] = record
		if root := record.Get("cache_path").Text(); filepath.IsAbs(root) && store.IsFolder(root) {
			maps.DeleteFunc(roots, func(_, other string) bool { return c.machine.isSamePath(root, other) })
			roots[id] = filepath.Clean(root)
		}
	}
	for _, known := range settings.members("extraKnownMarketplaces") {
		source := known.Get("source")
		m := c.readMarketplace(source.Get("path").Text(), source.Get("source").Text() == "directory", copilotPlaces("marketplace.json")...)
		for name, entry := range m.entries {
			id := name + "@" + known.Key
			if root := m.rootOf(name); root != "" && (roots[id] != "" || !settings.switchOf("enabledPlugins", id).IsAbsent()) {
				roots[id], entries[id] = root, declaration{m.document, entry}
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(roots)) {
		name, from, _ := strings.Cut(id, "@")
		p := c.newPlugin(name, from, roots[id], copilotPlaces("plugin.json")...)
		p.declare(entries[id])
		p.folders = map[string]string{"PLUGIN_ROOT": p.Root, "COPILOT_PLUGIN_ROOT": p.Root, "CLAUDE_PLUGIN_ROOT": p.Root}
		p.serverFiles, p.anchorsPaths = []string{".mcp.json"}, true
		state := settings.switchOf("enabledPlugins", strings.TrimSuffix(id, "@"+copilotDirect))
		p.off = func(Trust) string {
			switch {
			case state.IsFalse():
				return "disabled by enabledPlugins"
			case state.IsTrue():
			case records[id].IsAbsent():
				return "not in installedPlugins"
			case records[id].Get("enabled").IsFalse():
				return "disabled in installedPlugins"
			}
			return ""
		}
		plugins = append(plugins, p)
	}
	return plugins
}

// copilotSwitches reads an entry's "disabled" too, since Copilot CLI ignores the "enabled" that others take for its opposite.
func copilotSwitches(c *Configs, trust Trust) switchedOff {
	disabled := c.settings(trust, copilotSettingsPaths...).last("disabledMcpServers").Texts()
	return func(e entry, _ *Server) string {
		switch {
		case slices.Contains(disabled, e.Key):
			return "disabled by disabledMcpServers"
		case e.Get("disabled").IsTrue():
			return "disabled in its entry"
		}
		return ""
	}
}
