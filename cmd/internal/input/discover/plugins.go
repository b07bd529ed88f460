package discover

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// pluginFolder holds the manifest of a Claude Code plugin.
const pluginFolder = ".claude-plugin"

// plugin names the Claude Code plugin that brings an entry.
type plugin struct{ name, marketplace string }

func (p plugin) id() string { return p.name + "@" + p.marketplace }

// addCachedPlugin reads either file of a plugin in cache/MARKETPLACE/PLUGIN/VERSION.
func addCachedPlugin(c *Configs, template entry) error {
	root := filepath.Dir(template.document.Path)
	isManifest := filepath.Base(root) == pluginFolder
	if isManifest {
		root = filepath.Dir(root)
	}
	versions := filepath.Dir(root)
	template.plugin = plugin{filepath.Base(versions), filepath.Base(filepath.Dir(versions))}
	switch {
	case filepath.Base(root) != c.installedVersion(template.plugin, versions):
		return nil
	case isManifest:
		return c.addPluginManifest(template, root)
	}
	return addWrappedOrBare(c, c.inPlugin(template, root))
}

// installedVersion passes over the folders that updates leave behind. Without a record, the newest counts.
func (c *Configs) installedVersion(p plugin, versions string) (version string) {
	for _, record := range c.settings(Trust{}, "{claude}/plugins/installed_plugins.json") {
		installs := record.Root().Get("plugins").Get(p.id())
		for _, install := range append(installs.Elements(), installs) {
			path, project := install.Get("installPath").Text(), install.Get("projectPath").Text()
			if path != "" && (project == "" || c.isProject(project)) && store.IsFolder(filepath.Join(versions, filepath.Base(path))) {
				return filepath.Base(path)
			}
		}
	}
	var newest time.Time
	folders, _ := os.ReadDir(versions)
	for _, folder := range folders {
		if info, err := folder.Info(); err == nil && folder.IsDir() && !info.ModTime().Before(newest) {
			version, newest = folder.Name(), info.ModTime()
		}
	}
	return version
}

// addPluginManifest reads "mcpServers", which holds the servers or names the files that do.
func (c *Configs) addPluginManifest(template entry, root string) error {
	template = c.inPlugin(template, root)
	manifest := template.document
	servers := manifest.Root().Get("mcpServers")
	for _, part := range append(servers.Elements(), servers) {
		template.document = manifest
		for _, server := range part.Members() {
			c.add(template, server)
		}
		path := filepath.Join(root, part.Text())
		// A cached plugin's .mcp.json is found by its name. A bundle is an archive, and not a config.
		if filepath.Ext(part.Text()) != ".json" || template.scope != scopeNamed && path == filepath.Join(root, ".mcp.json") {
			continue
		}
		if _, err := os.Stat(path); err != nil {
			return manifest.ErrorAt(servers, errors.New(`"mcpServers" names a file that is missing; correct the path, or install the plugin again`))
		}
		if template.document = c.read(path); template.document != nil {
			if err := addWrappedOrBare(c, template); err != nil {
				return err
			}
		}
	}
	return nil
}

// inPlugin gives an entry the folders and options of the plugin at root.
func (c *Configs) inPlugin(template entry, root string) entry {
	template.folders = map[string]string{"CLAUDE_PLUGIN_ROOT": root, "CLAUDE_PROJECT_DIR": template.project}
	var values node
	if template.plugin.name != "" {
		data := notInName().ReplaceAllString(template.plugin.id(), "-")
		template.folders["CLAUDE_PLUGIN_DATA"] = filepath.Join(c.folders["{claude}"], "plugins", "data", data)
		// Claude Code takes no option from a project's settings.
		for _, settings := range c.settings(Trust{}, claudeSettingsPaths...) {
			if options := settings.Root().Get("pluginConfigs").Get(template.plugin.id()).Get("options"); !options.IsAbsent() {
				values = options
			}
		}
	}
	if manifest := c.read(filepath.Join(root, pluginFolder, "plugin.json")); manifest != nil {
		template.options = readOptions(manifest.Root().Get("userConfig"), values)
	}
	return template
}

// repeatsTarget is how Claude Code matches a plugin's server with an earlier one: by URL or command, and not by name.
func (s *Server) repeatsTarget(other *Server) bool {
	return !other.Untrusted && s.Clients[0] == other.Clients[0] && s.Launch.Command+s.Launch.URL != "" &&
		s.Launch.URL == other.Launch.URL && s.Launch.Command == other.Launch.Command && slices.Equal(s.Launch.Args, other.Launch.Args)
}
