package discover

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ReadNamed reads files of any client's shape. A fault in one is an error, since the user named it.
func ReadNamed(machine Machine, paths []string) (*Configs, error) {
	configs := newConfigs(machine)
	configs.Searched = paths
	for _, path := range paths {
		document, err := configfile.AsObject(configfile.ReadByContent(path))
		text, _ := textfile.Read(path)
		isSubagent := filepath.Ext(path) == ".md" && (err != nil || bytes.HasPrefix(text, []byte("---")))
		if isSubagent {
			document, err = readSubagent(path)
		}
		if err != nil {
			return nil, err
		}
		if document == nil {
			return nil, errors.New(path + ` has no "mcpServers" in its front matter; name an MCP client's config`)
		}
		absolute := path
		if !filepath.IsAbs(path) {
			absolute = filepath.Join(machine.Dir, path)
		}
		template := entry{
			client: &namedClient, shape: &namedClient, document: document, scope: sdk.ScopeNamed, project: projectOf(absolute, machine.Dir),
		}
		if err := configs.addNamed(template, absolute, isSubagent); err != nil {
			return nil, err
		}
	}
	return configs, errors.Join(configs.Errors...)
}

func (c *Configs) addNamed(template entry, path string, isSubagent bool) error {
	root, folder := template.document.Root(), filepath.Dir(path)
	switch {
	case isSubagent:
		template.shape = clientOf("claude-code")
		return addSubagent(c, template)
	case !root.Get("server.mcp_config").IsAbsent() || !root.Get("server.entry_point").IsAbsent():
		template.shape = clientOf("claude-desktop")
		return c.addExtension(template, folder)
	case filepath.Base(folder) == pluginFolder:
		return c.addDeclared(c.inPlugin(template, filepath.Dir(folder)), declaration{template.document, root}, filepath.Dir(folder), nil)
	case store.IsFolder(filepath.Join(folder, pluginFolder)):
		template = c.inPlugin(template, folder)
	case filepath.Base(path) == "gemini-extension.json":
		template.shape, template.folders = clientOf("gemini-cli"), geminiExtensionFolders(folder, template.project)
	case filepath.Base(folder) == ".gemini":
		template.shape = clientOf("gemini-cli")
	}
	present, seen := false, map[string]bool{}
	for i := range clients {
		for _, location := range clients[i].locations {
			for _, key := range location.serverKeys() {
				if seen[key] {
					continue
				}
				seen[key] = true
				found, err := c.addNamedKey(template, &clients[i], key)
				if err != nil {
					return err
				}
				present = present || found
			}
		}
	}
	if present {
		return nil
	}
	if root.Get("tools").Raw.Kind() == '[' || !root.Get("result.tools").IsAbsent() {
		return template.document.ErrorAt(root, errors.New("this is a dump of tools, not a config; pass it with --tools-json"))
	}
	if !c.addBareMap(template) && len(root.Members()) > 0 && !listsNoServer(root, path) {
		fault := errors.New(`there is no "mcpServers" or "servers" object, nor another client's list of servers; ` +
			`name an MCP client's config`)

		return template.document.ErrorAt(root, fault)
	}
	return nil
}

// addNamedKey reads the servers under a key in the shape of owner, the first client that uses that key.
func (c *Configs) addNamedKey(template entry, owner *client, key string) (present bool, err error) {
	servers, _ := template.document.Root().LookUp(key, c.isStateKey)
	switch {
	case key == "mcpServers" && servers.Raw.Kind() == '[':
		template.shape = clientOf("continue")
	case key == "mcp.servers" && slices.ContainsFunc(servers.Members(), func(n node) bool {
		return slices.Contains([]string{"local", "remote"}, n.Get("type").Text())
	}):
		template.shape = clientOf("opencode")
	case owner.isEntry != nil && !slices.ContainsFunc(servers.Members(), owner.isEntry):
		return false, nil // other programs use "mcp" and "extensions" too
	case owner.read != nil:
		template.shape = owner
	}
	return c.addEntries(template, []string{key})
}

// projectOf returns the folder that holds a file's client folder, such as .vscode, or else the working directory.
func projectOf(path, dir string) string {
	folders := []string{
		".vscode", ".cursor", ".devcontainer", ".codex", ".gemini", ".zed", ".roo", ".amazonq", ".opencode", ".amp", ".trae",
	}
	if folder := filepath.Dir(path); slices.Contains(folders, filepath.Base(folder)) {
		return filepath.Dir(folder)
	}
	return dir
}
