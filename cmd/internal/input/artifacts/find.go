// Package artifacts finds and reads what agents load beside servers: skills, instructions, hooks and their like. It runs nothing.
package artifacts

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// finder is one search.
type finder struct {
	machine discover.Machine
	// folder returns what a name such as {claude} stands for.
	folder func(name string) string
	// projects lists the folders from the working directory up to project. No file of the project may lead out of project.
	projects []string
	project  origin
	// reported holds the configs whose faults discovery has already reported.
	reported map[string]bool
	// isNarrowed is true if clients were asked for.
	isNarrowed bool

	// searching is the client whose turn it is.
	searching  string
	sightings  []*sighting
	links      links
	tree       *tree
	listings   map[string]listing
	steps      int
	hasStopped bool
}

// sighting is a file that a client would read.
type sighting struct {
	origin
	finder *finder
	client string
	format *format
	path   string
	// stem is its path from the place's first wildcard on, which names a command.
	stem string
	// isSpare is true if its client is not installed, or another was asked for.
	isSpare bool
	// fault is set for a folder that could not be searched in full.
	fault *sdk.Problem

	// The rest is set once it is read, in a copy for each artifact of the file.
	draft *draft
	use   sdk.ArtifactUse
}

// Find returns the artifacts of the clients with these ids, or of all that are installed. The list is never nil.
func Find(configs *discover.Configs, clientIDs []string) []sdk.Artifact {
	f := &finder{machine: configs.Machine(), folder: configs.Folder, projects: configs.ProjectFolders(), reported: map[string]bool{}}
	f.isNarrowed = len(clientIDs) > 0
	root := f.projects[len(f.projects)-1]
	f.project = origin{folder: root, scope: sdk.ScopeProject, bound: realPath(root)}
	for _, err := range configs.Errors {
		if fault, ok := errors.AsType[*textfile.Error](err); ok {
			f.reported[fault.Path] = true
		}
	}
	plugins, settingsOf := configs.Plugins(), map[string]settings{}
	for _, c := range clients {
		// All clients are searched, so that an artifact has the same key and files whichever of them count.
		first, counts := len(f.sightings), slices.Contains(clientIDs, c.id) || !f.isNarrowed && slices.ContainsFunc(c.homes, f.exists)
		settingsOf[c.id] = f.search(c, c.id)
		for _, seen := range f.sightings[first:] {
			seen.isSpare = !counts
		}
		for _, installed := range plugins {
			if installed.Client == c.id {
				f.searchPlugin(c.inPlugins, installed, origin{
					folder: installed.Root, label: "plugin:" + cmp.Or(installed.ID, installed.Name),
					scope: installed.Scope, bound: realPath(installed.Root),
				})
			}
		}
	}
	return f.finish(settingsOf)
}

// search adds what is in a client's places, and returns its settings.
func (f *finder) search(c client, id string) (found settings) {
	first := len(f.sightings)
	f.searching = id
	f.searchPlaces(c.places)
	f.dropStandIns(first)
	for _, seen := range f.sightings[first:] {
		if seen.format.holdsSettings && (c.configured != nil || c.applySwitches != nil) {
			if file := f.peek(seen); file != nil {
				found = append(found, newSettingsFile(file.Root(), seen))
			}
		}
	}
	if c.configured != nil {
		f.searchPlaces(c.configured(found))
	}
	return found
}

// dropStandIns drops the sightings, from the first on, that a client reads only where another file is absent.
// The user's own file and a managed file displace nothing.
func (f *finder) dropStandIns(first int) {
	inProject := map[*format]bool{}
	for _, seen := range f.sightings[first:] {
		isOwn := seen.scope == sdk.ScopeUser && filepath.Dir(seen.path) == f.folder("{claude}")
		if !seen.isBelow && !isOwn && seen.scope != sdk.ScopeManaged {
			inProject[seen.format] = true
		}
	}
	kept := slices.DeleteFunc(f.sightings[first:], func(seen *sighting) bool { return inProject[seen.format.standsInFor] })
	f.sightings = f.sightings[:first+len(kept)]
}

func (f *finder) searchPlaces(places []place) {
	for _, p := range places {
		name, pattern := splitPlace(p.path)
		for _, from := range f.origins(name, pattern) {
			f.searchFrom(from, pattern, p.formats...)
		}
	}
}

func (f *finder) searchFrom(from origin, pattern string, formats ...*format) {
	for _, found := range f.expand(from, pattern) {
		for _, format := range formats {
			seen := f.newSighting(from, format, found.path)
			seen.stem, seen.fault = found.stem, found.fault
			if seen.scope == sdk.ScopeProject && isLocal(found.path) {
				seen.scope = sdk.ScopeLocal
			}
			f.sightings = append(f.sightings, seen)
		}
	}
}

func (f *finder) newSighting(from origin, format *format, path string) *sighting {
	return &sighting{origin: from, finder: f, client: f.searching, format: format, path: path, stem: filepath.Base(path)}
}

func (f *finder) exists(home string) bool {
	name, path := splitPlace(home)
	return slices.ContainsFunc(f.origins(name, path), func(from origin) bool {
		_, err := os.Stat(filepath.Join(from.folder, path))
		return err == nil
	})
}
