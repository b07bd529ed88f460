package artifacts

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// searchPlugin adds a plugin, and what it brings unless it is off.
func (f *finder) searchPlugin(places []place, found discover.Plugin, from origin) {
	from.plugin = &found
	f.searching = found.Client
	own := f.newSighting(from, plugin, found.Manifest)
	if !store.IsTaken(found.Manifest) {
		own.path = found.Root
	}
	f.sightings = append(f.sightings, own)
	if found.Off == "" {
		f.searchManifest(places, from, own.path)
	}
}

// searchManifest adds what is in a plugin's usual places, and in those that one of its manifests names.
func (f *finder) searchManifest(places []place, from origin, file string) {
	if manifest := f.peek(f.newSighting(from, plugin, file)); manifest != nil {
		places = slices.Concat(places, declaredPlaces(manifest.Root(), places))
		f.sightings = append(f.sightings, f.newSighting(from, hooks, file))
	}
	for _, p := range places {
		_, pattern := splitPlace(p.path)
		f.searchFrom(from, pattern, p.formats...)
	}
}

// peek parses a file early. Its faults are reported later, when it is read as an artifact.
func (f *finder) peek(seen *sighting) *configfile.File { return newSource(seen).newDraft().parse() }

// declaredPlaces returns the places that a manifest names, in the formats of the usual ones.
func declaredPlaces(manifest configfile.Node, usual []place) (places []place) {
	add := func(key, kind string, patterns ...string) {
		format := map[string]*format{sdk.KindInstructions: geminiMemory}[kind]
		if i := slices.IndexFunc(usual, func(p place) bool { return p.formats[0].kind == kind }); format == nil && i >= 0 {
			format = usual[i].formats[0]
		}
		for _, written := range declaredPaths(manifest, key) {
			if written = path.Clean(written); format == nil || !filepath.IsLocal(written) {
				continue
			}
			if extension := path.Ext(written); extension == ".md" || extension == ".json" || len(patterns) == 0 {
				places = append(places, at("{plugin}/"+written, format))
				continue
			}
			for _, pattern := range patterns {
				places = append(places, at("{plugin}/"+written+pattern, format))
			}
		}
	}
	add("skills", sdk.KindSkill, "/SKILL.md", "/*/SKILL.md")
	add("commands", sdk.KindCommand, "/**/*.md")
	add("agents", sdk.KindSubagent, "/**/*.md")
	add("hooks", sdk.KindHook)
	add("contextFileName", sdk.KindInstructions)
	return places
}

func readPlugin(s *source) []*draft {
	var d *draft
	if store.IsFolder(s.path) {
		d = s.emptyDraft()
		d.Files = []sdk.ArtifactFile{{File: s.path, Name: ".", Role: sdk.RoleMain, Form: sdk.FormText}}
	} else {
		d = s.newDraft()
		d.Files[0].Name = relative(s.plugin.Root, s.path)
	}
	d.folder, d.Name, d.DeclaredName = s.plugin.Root, s.plugin.Name, s.plugin.Name
	if d.setPlace(strings.TrimPrefix(s.labelOf(d.folder), "plugin:")); d.place == "." {
		d.setPlace(d.Name)
	}
	var manifest *configfile.File
	if !store.IsFolder(s.path) {
		manifest = d.parse()
	}
	if manifest != nil {
		d.setHead(manifest.Root())
	}
	if s.plugin.Off == "" {
		d.addFolder()
		d.addHeldTasks()
		d.checkManifests(manifest)
		d.addServices(manifest, "lspServers", ".lsp.json")
		d.addServices(manifest, "monitors", "monitors/monitors.json")
	}
	// The servers of an installed plugin are measured as servers.
	if s.scope == sdk.ScopeNamed {
		d.addServices(manifest, "mcpServers", ".mcp.json")
	}
	return []*draft{d}
}

// checkManifests also looks at those for other clients, if the plugin is not installed.
func (d *draft) checkManifests(own *configfile.File) {
	s := d.source
	if own != nil {
		d.checkDeclared(own, own.Root(), d.folder)
	}
	for _, name := range manifests {
		if file := filepath.Join(d.folder, name); s.scope == sdk.ScopeNamed && file != s.path && store.IsTaken(file) {
			if other := s.finder.peek(s.finder.newSighting(s.origin, s.format, file)); other != nil {
				d.checkDeclared(other, other.Root(), d.folder)
			}
		}
	}
}

// addServices adds the commands that a manifest holds under a key, or that are in the files which it names or in the usual one.
func (d *draft) addServices(manifest *configfile.File, key, usual string) {
	add := func(file *configfile.File, services configfile.Node) {
		for _, service := range append(services.Members(), services.Elements()...) {
			if service.Raw.Kind() == '{' {
				d.addCommand(file, keyed{service, key + "." + cmp.Or(service.Key, service.Get("name").Text())})
			}
		}
	}
	names := []string{usual}
	for _, value := range []configfile.Node{d.head.Get(key), d.head.Get("experimental").Get(key)} {
		add(manifest, value)
		for _, name := range value.Texts() {
			names = append(names, path.Clean(pluginVariable().ReplaceAllLiteralString(name, "./")))
		}
	}
	for _, held := range d.Files {
		if held.Form != sdk.FormText || !slices.Contains(names, held.Name) {
			continue
		}
		if file, err := configfile.ReadAny(held.File); err == nil {
			add(file, file.Root())
			add(file, file.Root().Get(key))
		} else {
			d.addSyntaxProblem(held.File, err)
		}
	}
}

// readMarketplace reads a list of plugins, whose entries may hold hooks and commands themselves.
func readMarketplace(s *source) []*draft {
	d := s.newDraft()
	if file := d.parse(); file != nil {
		d.setHead(file.Root())
		for _, entry := range d.head.Get("plugins").Elements() {
			d.checkEntry(file, entry)
			for _, event := range eventsIn(entry.Get("hooks")) {
				d.addHandlers(file, event)
			}
			dialect{commands: []string{"mcpServers.*", "lspServers.*"}}.apply(d, file, entry)
		}
	}
	return []*draft{d}
}
