package discover

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// plugin is a [Plugin] with what its client needs to load its servers.
type plugin struct {
	Plugin
	// off says why it is not loaded under the settings that may be read. It is nil for one that is always on.
	off func(Trust) string
	// serverFiles are read in its folder without being named.
	serverFiles []string
	// declarations are the objects whose "mcpServers" holds servers or names their files, in rising priority.
	declarations []declaration

	prefix  string // of its servers' names
	folders map[string]string
	options map[string]option
	env     map[string]string // fills references before the shell does
	// anchorsPaths is true if a relative path in an entry starts at Root.
	anchorsPaths bool
	// tunedIn is the user's config, if that can switch its servers and their tools.
	tunedIn string
}

// declaration is a manifest, or a plugin's entry in a marketplace.
type declaration struct {
	document *document
	node
}

// Plugins returns the installed plugins and extensions, also those without a server.
// It needs no trust: a project's settings may switch a plugin on, but never off.
func (c *Configs) Plugins() []Plugin {
	plugins := make([]Plugin, len(c.plugins))
	for i, p := range c.plugins {
		if plugins[i] = p.Plugin; p.whyOff(Trust{}) != "" && p.whyOff(Trust{Directory: true}) != "" {
			plugins[i].Off = p.whyOff(Trust{})
		}
	}
	return plugins
}

func (p *plugin) whyOff(trust Trust) string {
	if p == nil || p.off == nil {
		return ""
	}
	return p.off(trust)
}

// newPlugin takes the first of these manifests that exists.
func (c *Configs) newPlugin(name, marketplace, root string, manifests ...string) *plugin {
	p := &plugin{Plugin: Plugin{Name: name, ID: name, Root: root, Scope: sdk.ScopeUser}, folders: map[string]string{}}
	if marketplace != "" {
		p.ID += "@" + marketplace
	}
	if p.Manifest = firstFile(root, manifests...); p.Manifest != "" {
		if document := c.read(p.Manifest); document != nil {
			p.declarations = []declaration{{document, document.Root()}}
		}
	}
	return p
}

// declared returns a key of the plugin's manifest, or else of its entry in a marketplace.
func (p *plugin) declared(key string) node {
	for _, d := range p.declarations {
		if value := d.Get(key); !value.IsAbsent() {
			return value
		}
	}
	return node{}
}

func (p *plugin) declare(d declaration) {
	if d.IsAbsent() {
		return
	}
	if p.declarations = append(p.declarations, d); p.Manifest == "" {
		p.Manifest = d.document.Path
	}
}

func (c *Configs) addPluginServers(client *client, p *plugin) {
	template := entry{
		client: client, shape: client, scope: p.Scope, project: c.machine.Dir, plugin: p, folders: p.folders, options: p.options,
	}
	template.standalone = p.Scope == sdk.ScopeProject // it is reviewed even where the user has one of its name
	first := len(c.entries)
	var read []string
	for _, name := range p.serverFiles {
		read = append(read, filepath.Join(p.Root, name))
		if template.document = c.read(filepath.Join(p.Root, name)); template.document != nil {
			c.noteSearched(template.document.Path)
			c.noteError(addWrappedOrBare(c, template))
		}
	}
	for _, d := range p.declarations {
		c.noteSearched(d.document.Path)
		c.noteError(c.addDeclared(template, d, p.Root, read))
	}
	// Within a plugin, the last entry of a name wins.
	last := map[string]int{}
	for i, e := range c.entries[first:] {
		last[e.Key] = i
	}
	kept := c.entries[:first]
	for i, e := range c.entries[first:] {
		if last[e.Key] == i {
			kept = append(kept, e)
		}
	}
	c.entries = kept
}

// addDeclared reads "mcpServers", which holds the servers or names the files that do.
func (c *Configs) addDeclared(template entry, d declaration, root string, alreadyRead []string) error {
	servers := d.Get("mcpServers")
	for _, part := range append(servers.Elements(), servers) {
		template.document = d.document
		for _, server := range part.Members() {
			c.add(template, server)
		}
		path := filepath.Join(root, part.Text())
		if name, isBundle := bundleName(part.Text()); isBundle {
			bundle := template
			bundle.isBundle, part.Key = true, name
			c.add(bundle, part)
		}
		if filepath.Ext(part.Text()) != ".json" || slices.Contains(alreadyRead, path) {
			continue
		}
		if template.scope == sdk.ScopeProject && !store.IsInside(path, root) {
			return d.document.ErrorAt(servers, errors.New(`"mcpServers" names a file outside the plugin; move the file into it`))
		}
		if _, err := os.Stat(path); err != nil {
			return d.document.ErrorAt(servers,
				errors.New(`"mcpServers" names a file that is missing; correct the path, or install the plugin again`))
		}
		if template.document = c.read(path); template.document != nil {
			c.noteSearched(path)
			if err := addWrappedOrBare(c, template); err != nil {
				return err
			}
		}
	}
	return nil
}

// foldersAt returns the folders that a location's pattern matches.
func (c *Configs) foldersAt(pattern string) (folders []string) {
	for _, candidate := range c.candidates(pattern) {
		if !candidate.unmatched && store.IsFolder(candidate.path) && filepath.Base(candidate.path)[0] != '.' {
			folders = append(folders, candidate.path)
		}
	}
	return folders
}

// namesOf reads a path that ends in MARKETPLACE/PLUGIN.
func namesOf(folder string) (name, marketplace string) {
	return filepath.Base(folder), filepath.Base(filepath.Dir(folder))
}

// newestIn returns the newest version in a folder, since updates leave older ones behind. It returns "" if there is none.
func newestIn(versions string) (path string) {
	var newest time.Time
	folders, _ := os.ReadDir(versions)
	for _, folder := range folders {
		next := filepath.Join(versions, folder.Name())
		if info, err := os.Stat(next); err == nil && info.IsDir() && !info.ModTime().Before(newest) {
			path, newest = next, info.ModTime()
		}
	}
	return path
}

func firstFile(folder string, names ...string) string {
	for _, name := range names {
		if _, err := fs.Stat(os.DirFS(folder), name); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// marketplace is a catalogue of plugins on this machine.
type marketplace struct {
	folder   string
	document *document
	entries  map[string]node
	// inPlace is true if its plugins run from its own folder, and not from a copy.
	inPlace bool
}

func (c *Configs) readMarketplace(folder string, inPlace bool, catalogues ...string) marketplace {
	m := marketplace{folder: folder, inPlace: inPlace, entries: map[string]node{}}
	if path := firstFile(folder, catalogues...); filepath.IsAbs(folder) && path != "" {
		m.document = c.read(path)
	}
	if m.document != nil {
		for _, entry := range m.document.Root().Get("plugins").Elements() {
			m.entries[entry.Get("name").Text()] = entry
		}
	}
	return m
}

// rootOf returns the folder of a plugin that runs in place, or "".
func (m marketplace) rootOf(name string) string {
	source := m.entries[name].Get("source").Text()
	if !m.inPlace || source == "" {
		return ""
	}
	for _, base := range []string{m.document.Root().Get("metadata.pluginRoot").Text(), ""} {
		if root := filepath.Join(m.folder, base, source); store.IsFolder(root) {
			return root
		}
	}
	return ""
}

// switchOf returns the last value that the settings give a plugin under a key.
func (s layeredSettings) switchOf(key, id string) (value node) {
	for _, member := range s.members(key) {
		if member.Key == id {
			value = member
		}
	}
	return value
}

// bundleName returns the name of a bundle's file without its ending. The query of an address may hold a secret, and is left out.
func bundleName(location string) (name string, isBundle bool) {
	location, _, _ = strings.Cut(location, "?")
	name, ending := filepath.Base(location), filepath.Ext(location)
	return strings.TrimSuffix(name, ending), strings.EqualFold(ending, ".mcpb") || strings.EqualFold(ending, ".dxt")
}
