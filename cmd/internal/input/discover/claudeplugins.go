package discover

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// pluginFolder holds the manifest of a Claude Code plugin.
	pluginFolder    = ".claude-plugin"
	claudeManifest  = pluginFolder + "/plugin.json"
	claudeCatalogue = pluginFolder + "/marketplace.json"
)

func claudeCodePlugins(c *Configs) []*plugin {
	plugins := slices.Concat(c.claudeMarketplacePlugins(), c.claudeSkillPlugins())
	for _, p := range plugins {
		p.prefix, p.serverFiles = "plugin:"+p.Name+":", []string{".mcp.json"}
		p.folders = claudePluginFolders(p.Root, c.machine.Dir)
		p.folders["CLAUDE_PLUGIN_DATA"] = filepath.Join(c.folders["{claude}"], "plugins", "data", notInName().ReplaceAllString(p.ID, "-"))
		// Claude Code takes no option from a project's settings, and a project's plugin must not get those of the user's namesake.
		var values node
		if p.Scope != sdk.ScopeProject {
			values = c.settings(Trust{}, claudeSettingsPaths...).switchOf("pluginConfigs", p.ID).Get("options")
		}
		p.options = readOptions(p.declared("userConfig"), values)
	}
	return plugins
}

func claudePluginFolders(root, project string) map[string]string {
	return map[string]string{"CLAUDE_PLUGIN_ROOT": root, "CLAUDE_PROJECT_DIR": project}
}

func (c *Configs) claudeSwitchOf(id string, trust Trust) node {
	return c.settings(trust, claudeSettingsPaths...).switchOf("enabledPlugins", id)
}

func (c *Configs) claudeMarketplacePlugins() (plugins []*plugin) {
	marketplaces := map[string]marketplace{}
	for _, known := range c.settings(Trust{}, "{claude}/plugins/known_marketplaces.json") {
		for _, m := range known.Root().Members() {
			folder := cmp.Or(m.Get("installLocation").Text(), m.Get("source.path").Text())
			marketplaces[m.Key] = c.readMarketplace(folder, m.Get("source.source").Text() == "directory", claudeCatalogue)
		}
	}
	roots, records := map[string]string{}, map[string]declaration{}
	for _, versions := range c.foldersAt("{claude}/plugins/cache/*/*") {
		name, from := namesOf(versions)
		roots[name+"@"+from] = newestIn(versions)
	}
	for _, file := range c.settings(Trust{}, "{claude}/plugins/installed_plugins.json") {
		for _, installs := range file.Root().Get("plugins").Members() {
			root, install := c.claudeInstall(installs)
			roots[installs.Key] = cmp.Or(root, roots[installs.Key])
			records[installs.Key] = declaration{file, install.Get("entryDeclarations")}
		}
	}
	for from, m := range marketplaces {
		for name := range m.entries {
			id := name + "@" + from
			if _, isInstalled := roots[id]; m.inPlace && (isInstalled || !c.claudeSwitchOf(id, Trust{Directory: true}).IsAbsent()) {
				roots[id] = cmp.Or(m.rootOf(name), roots[id])
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(roots)) {
		if roots[id] == "" {
			continue
		}
		name, from, _ := strings.Cut(id, "@")
		p := c.newPlugin(name, from, roots[id], claudeManifest)
		if entry, isListed := marketplaces[from].entries[name]; isListed {
			p.declare(declaration{marketplaces[from].document, entry})
		} else {
			p.declare(records[id])
		}
		p.off = func(trust Trust) string {
			if state := c.claudeSwitchOf(id, trust); state.IsAbsent() || state.IsFalse() {
				return "not in enabledPlugins"
			}
			return ""
		}
		plugins = append(plugins, p)
	}
	return plugins
}

// claudeInstall picks the record of a plugin that holds here. The cache may have moved since it was written.
func (c *Configs) claudeInstall(installs node) (root string, install node) {
	name, from, _ := strings.Cut(installs.Key, "@")
	for _, install := range append(installs.Elements(), installs) {
		path, project := install.Get("installPath").Text(), install.Get("projectPath").Text()
		if path == "" || project != "" && !c.isProject(project) && !c.isStateKey(project) {
			continue
		}
		for _, root := range []string{filepath.Join(c.folders["{claude}"], "plugins", "cache", from, name, filepath.Base(path)), path} {
			if filepath.IsAbs(root) && store.IsFolder(root) {
				return filepath.Clean(root), install
			}
		}
	}
	return "", node{}
}

// claudeSkillPlugins are on unless they are switched off. Of a project, only the working directory counts.
func (c *Configs) claudeSkillPlugins() (plugins []*plugin) {
	own := c.foldersAt("{claude}/skills/*")
	for i, root := range slices.Concat(own, c.foldersAt("{here}/.claude/skills/*")) {
		isProjects := i >= len(own)
		if isProjects && slices.ContainsFunc(own, func(other string) bool { return c.machine.isSamePath(root, other) }) {
			continue
		}
		p := c.newPlugin(filepath.Base(root), "", root, claudeManifest)
		if p.Manifest == "" {
			continue
		}
		p.Name = cmp.Or(p.declared("name").Text(), p.Name)
		if p.ID = p.Name + "@skills-dir"; isProjects {
			p.Scope = sdk.ScopeProject
		}
		p.off = func(trust Trust) string {
			if c.claudeSwitchOf(p.ID, trust).IsFalse() {
				return "disabled by enabledPlugins"
			}
			return ""
		}
		plugins = append(plugins, p)
	}
	return plugins
}

// inPlugin gives the entry of a named file the folders and options of the plugin at root.
func (c *Configs) inPlugin(template entry, root string) entry {
	template.folders = claudePluginFolders(root, template.project)
	template.options = readOptions(c.newPlugin("", "", root, claudeManifest).declared("userConfig"), node{})
	return template
}

// repeatsTarget is how Claude Code matches a plugin's server with an earlier one: by URL or command, and not by name.
func (s *Server) repeatsTarget(other *Server) bool {
	return !other.Untrusted && other.entry.subagent == "" && s.Clients[0] == other.Clients[0] && s.Launch.Command+s.Launch.URL != "" &&
		s.Launch.URL == other.Launch.URL && s.Launch.Command == other.Launch.Command && slices.Equal(s.Launch.Args, other.Launch.Args)
}
