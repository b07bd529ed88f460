package artifacts

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const namedClient = "command-line"

// manifests are the files that make their folder a plugin.
var manifests = []string{
	".claude-plugin/plugin.json", ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", ".plugin/plugin.json",
	".github/plugin/plugin.json",
	"gemini-extension.json",
}

var anyPluginPlaces = append(pluginPlaces(skill, claudeCommand),
	at("{plugin}/GEMINI.md", geminiMemory), at("{plugin}/rules/**/*.mdc", cursorRule),
	at("{plugin}/commands/**/*.toml", command), at("{plugin}/policies/*.toml", geminiPolicy))

// InFolder returns the artifacts of a skill, a plugin, a repository of either, or a project. It reads nothing outside the folder.
func InFolder(path string) ([]sdk.Artifact, error) { return InFolders([]string{path}) }

// InFolders is like [InFolder]. With several folders, each path starts with the name of its folder.
func InFolders(paths []string) ([]sdk.Artifact, error) {
	machine, _ := discover.ThisMachine()
	all := &finder{}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is no folder that can be read; name that of a skill, a plugin or a project", path)
		}
		f := finderIn(machine, path)
		if len(paths) > 1 {
			f.project.label = filepath.Base(f.project.bound)
		}
		f.searchNamed()
		if len(f.sightings) == 0 {
			return nil, nothingIn(path)
		}
		all.sightings = append(all.sightings, f.sightings...)
	}
	found := all.finish(nil)
	if len(found) == 0 {
		return nil, nothingIn(strings.Join(paths, " and "))
	}
	return found, nil
}

// AreIn reports whether a folder holds any artifact.
func AreIn(path string) bool {
	machine, _ := discover.ThisMachine()
	f := finderIn(machine, path)
	f.searchNamed()
	return len(f.sightings) > 0
}

func finderIn(machine discover.Machine, path string) *finder {
	root := filepath.Clean(path)
	return &finder{machine: machine, projects: []string{root}, project: origin{folder: root, scope: sdk.ScopeNamed, bound: realPath(root)}}
}

// ServerConfigs returns the files that declare the MCP servers of named plugins, as far as they were read and are valid.
func ServerConfigs(found []sdk.Artifact) (paths []string) {
	for _, a := range found {
		if a.Kind != sdk.KindPlugin || a.Scope != sdk.ScopeNamed || a.Files[0].Form != sdk.FormText {
			continue
		}
		for _, file := range a.Files {
			isFaulty := slices.ContainsFunc(a.Problems, func(problem sdk.Problem) bool { return problem.File == file.File })
			if file.Form != sdk.FormText || isFaulty {
				continue
			}
			// A manifest that names other files could name any, so only one that holds its servers counts.
			frontMatter := configfile.Node{Raw: jsontext.Value(a.FrontMatter)}
			holdsServers := file.Role == sdk.RoleMain && frontMatter.Get("mcpServers").Raw.Kind() == '{'
			if holdsServers || file.Name == ".mcp.json" {
				paths = append(paths, file.File)
			}
		}
	}
	return paths
}

func nothingIn(path string) error {
	return fmt.Errorf("%s holds no skill, plugin, instruction file, hook or permission; "+
		"name a folder with a SKILL.md, a plugin or a client's files", path)
}

func (f *finder) searchNamed() {
	f.searching = namedClient
	roots := f.pluginRoots()
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		pluginName := cmp.Or(roots[root], filepath.Base(realPath(root)))
		found := discover.Plugin{Client: namedClient, Name: pluginName, Root: root, Scope: sdk.ScopeNamed}
		from := f.inProject(root)
		var present []string
		for _, name := range manifests {
			if store.IsTaken(filepath.Join(root, name)) {
				present = append(present, filepath.Join(root, name))
			}
		}
		if len(present) > 0 {
			found.Manifest = present[0]
			if manifest := f.peek(f.newSighting(from, plugin, found.Manifest)); manifest != nil {
				found.Name = cmp.Or(manifest.Root().Get("name").Text(), found.Name)
			}
		}
		f.searchPlugin(anyPluginPlaces, found, from)
		from.plugin = &found
		for _, other := range present[min(1, len(present)):] {
			f.searchManifest(anyPluginPlaces, from, other)
		}
	}
	for _, c := range clients {
		f.search(c, namedClient)
	}
	// These names say what a file is, wherever it lies.
	f.searchPlaces([]place{
		at("{project}/**/SKILL.md", skill), at("{project}/**/*.instructions.md", copilotRule),
		at("{project}/**/*.agent.md", subagent), at("{project}/**/*.prompt.md", command),
	})
}

// pluginRoots returns the folders that have a manifest, or that a marketplace lists, with the name that it gives. It adds the marketplaces.
func (f *finder) pluginRoots() map[string]string {
	roots := map[string]string{}
	holders := func(file string) (folders []string) {
		first, _ := splitPlace(file)
		return slices.DeleteFunc(append([]string{f.project.folder}, f.subfolders().holders[first]...),
			func(folder string) bool { return !store.IsTaken(filepath.Join(folder, file)) })
	}
	for _, name := range manifests {
		for _, folder := range holders(name) {
			roots[folder] = ""
		}
	}
	for _, name := range []string{".claude-plugin", ".cursor-plugin", ".github/plugin", ".agents/plugins"} {
		for _, folder := range holders(name + "/marketplace.json") {
			seen := f.newSighting(f.inProject(folder), marketplace, filepath.Join(folder, name, "marketplace.json"))
			f.sightings = append(f.sightings, seen)
			file := f.peek(seen)
			if file == nil {
				continue
			}
			for _, entry := range file.Root().Get("plugins").Elements() {
				root, written := rootOfEntry(folder, file, entry)
				if written != "" && store.IsFolder(root) && !leadsOut(root, f.project.bound) {
					roots[root] = cmp.Or(roots[root], entry.Get("name").Text())
				}
			}
		}
	}
	// A plugin needs no manifest.
	if len(roots) == 0 && store.IsTaken(filepath.Join(f.project.folder, "hooks", "hooks.json")) {
		roots[f.project.folder] = ""
	}
	return roots
}
