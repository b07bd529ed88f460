package artifacts

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// source is a file as one kind of artifact, however many clients read it. The embedded sighting gives it its name.
type source struct {
	*sighting
	all []*sighting
	// claimed holds the folders of skills, and for a plugin also the files of all other artifacts.
	claimed map[string]bool
	drafts  []*draft
}

func newSource(seen *sighting) *source {
	return &source{sighting: seen, all: []*sighting{seen}}
}

// finish reads what was sighted.
func (f *finder) finish(settingsOf map[string]settings) []sdk.Artifact {
	sources, sourceOf := f.group()
	read(sources)
	tellOfFaultsOnce(sources)
	var drafts []*draft
	for _, s := range sources {
		drafts = append(drafts, s.drafts...)
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Or(a.rank()-b.rank(), strings.Compare(a.Key, b.Key)) })
	giveNames(drafts)

	var uses []*sighting
	for _, seen := range f.sightings {
		if s := sourceOf[seen]; s != nil {
			for _, d := range s.drafts {
				uses = append(uses, seen.useOf(d, settingsOf[seen.client]))
			}
		}
	}
	settleRivals(uses)
	for _, seen := range uses {
		seen.draft.addUse(seen.use)
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	found := make([]sdk.Artifact, len(drafts))
	for i, d := range drafts {
		found[i] = d.Artifact
	}
	return found
}

var kinds = []string{
	sdk.KindInstructions, sdk.KindSkill, sdk.KindSubagent, sdk.KindCommand, sdk.KindHook, sdk.KindPermissions, sdk.KindPlugin,
}

// rank sorts the user's artifacts first, so that no project can take their names.
func (s *sighting) rank() int {
	return slices.Index([]string{sdk.ScopeUser, sdk.ScopeManaged, sdk.ScopeProject, sdk.ScopeLocal, sdk.ScopeNamed}, s.scope)
}

func (d *draft) rank() int { return d.source.rank() }

// group joins the sightings of each file, and drops those of clients that are not installed.
func (f *finder) group() (sources []*source, sourceOf map[*sighting]*source) {
	targets := make([]string, len(f.sightings))
	parallel.Each(len(targets), func(i int) { targets[i] = f.links.real(f.sightings[i].path) })
	type identity struct{ kind, path string }
	byFile, isDirect := map[identity]*source{}, map[*sighting]bool{}
	for i, seen := range f.sightings {
		isDirect[seen] = relative(f.links.real(seen.folder), targets[i]) == relative(seen.folder, seen.path)
		id := identity{seen.format.kind, targets[i]}
		switch {
		case seen.bound != "" && !store.IsInside(targets[i], seen.bound):
			id.path = "link:" + seen.path
		case id.kind == sdk.KindSkill && isSkillFile(seen.path):
			// Two folders that share only this file are two skills.
			id.path = f.links.real(filepath.Dir(seen.path))
		}
		if byFile[id] == nil {
			byFile[id] = &source{}
			sources = append(sources, byFile[id])
		}
		byFile[id].all = append(byFile[id].all, seen)
	}
	sourceOf = map[*sighting]*source{}
	for _, s := range sources {
		// Its name must not depend on which clients are installed.
		s.sighting = slices.MinFunc(s.all, func(a, b *sighting) int {
			byPlugin := falseLast(a.plugin != nil) - falseLast(b.plugin != nil)
			return cmp.Or(a.rank()-b.rank(), byPlugin, falseLast(isDirect[a])-falseLast(isDirect[b]))
		})
		inProject := slices.IndexFunc(s.all, func(seen *sighting) bool { return seen.bound != "" && seen.format.standsInFor == nil })
		counted := slices.DeleteFunc(slices.Clone(s.all), func(seen *sighting) bool { return seen.isSpare })
		if len(counted) == 0 && inProject >= 0 && !f.isNarrowed {
			counted = s.all[inProject : inProject+1]
		}
		for _, seen := range counted {
			sourceOf[seen] = s
		}
	}
	return slices.DeleteFunc(sources, func(s *source) bool {
		return !slices.ContainsFunc(s.all, func(seen *sighting) bool { return sourceOf[seen] != nil })
	}), sourceOf
}

func falseLast(isTrue bool) int {
	if isTrue {
		return 0
	}
	return 1
}

// read reads the plugins last, because a plugin gets the files that no other artifact has.
func read(sources []*source) {
	claimed := map[string]bool{}
	for _, s := range sources {
		// An installed skill keeps all its files, since only some clients take a folder in it for another skill.
		if s.scope == sdk.ScopeNamed || s.format.kind == sdk.KindPlugin {
			s.claimed = claimed
		}
		switch {
		case s.format == plugin:
			claimed[s.plugin.Root] = true
		case s.format == marketplace:
			claimed[s.path] = true
		case s.format.kind == sdk.KindSkill:
			claimed[filepath.Dir(s.path)] = true
		}
	}
	for _, plugins := range []bool{false, true} {
		parallel.Each(len(sources), func(i int) {
			if s := sources[i]; (s.format.kind == sdk.KindPlugin) == plugins {
				s.drafts = s.format.read(s)
			}
		})
		for _, s := range sources {
			for _, d := range s.drafts {
				for _, file := range d.Files {
					// A plugin keeps the files that a skill only refers to. It also keeps the configs of its services, whoever names them.
					isLent := file.Role == sdk.RoleBeside && !store.IsInside(file.File, d.folder) ||
						file.Role != sdk.RoleMain && store.HasExtension(file.File, ".json")
					claimed[file.File] = claimed[file.File] || d.Kind != sdk.KindPermissions && !isLent
				}
			}
		}
	}
}

// tellOfFaultsOnce keeps one artifact for a broken file that holds several kinds: its plugin, or else its permissions.
func tellOfFaultsOnce(sources []*source) {
	told := map[string]bool{}
	for _, kind := range slices.Backward(kinds) {
		for _, s := range sources {
			if s.format.kind == kind && len(s.drafts) == 1 && (s.drafts[0].isBroken || kind == sdk.KindPlugin) {
				if told[s.path] {
					s.drafts = nil
				}
				told[s.path] = true
			}
		}
	}
}

// giveNames makes names and keys unique. The first of several namesakes keeps the plain name.
func giveNames(drafts []*draft) {
	names, keys, plugins := map[string]bool{}, map[string]bool{}, map[string]string{}
	unique := func(taken map[string]bool, plain, place string) string {
		name := plain
		if taken[name] && place != plain {
			name = plain + "@" + place
		}
		for n, base := 2, name; taken[name]; n++ {
			name = fmt.Sprintf("%s@%d", base, n)
		}
		taken[name] = true
		return name
	}
	for _, d := range drafts {
		d.Key, d.Name = unique(keys, d.Key, d.Key), unique(names, d.Name, d.place)
		if d.source.format == plugin {
			plugins[d.source.plugin.Root] = d.Name
		}
	}
	for _, d := range drafts {
		if d.source.plugin != nil && d.source.format != plugin {
			d.Plugin = plugins[d.source.plugin.Root]
		}
	}
}

// useOf works out how the sighting's client treats an artifact of its file.
func (s *sighting) useOf(d *draft, set settings) *sighting {
	seen := *s
	seen.draft = d
	seen.use = sdk.ArtifactUse{Client: s.client, Name: d.Name, Loading: usualLoading[d.Kind], Imports: s.format.hops > 0}
	if isOffered(d.Kind) {
		seen.use.Name = d.DeclaredName
		if s.format.namedByPath && !d.isPart && (s.plugin == nil || d.folder != s.plugin.Root || d.Kind != sdk.KindSkill) {
			seen.use.Name = s.nameByPath()
		}
		seen.use.Name = s.qualify(seen.use.Name)
	}
	if s.format.loading != nil {
		seen.use.Loading = s.format.loading(d)
	}
	if (s.isBelow || s.fault != nil) && seen.use.Loading != sdk.LoadsNoText {
		seen.use.Loading = sdk.LoadsOnDemand
	}
	if s.format.fault != nil && s.scope != sdk.ScopeNamed && d.Files[0].Form == sdk.FormText {
		if reason := s.format.fault(d); reason != "" {
			seen.passOver(sdk.CauseInvalid, reason)
		}
	}
	if d.Kind == sdk.KindSkill && s.scope != sdk.ScopeNamed && isSkillFile(s.path) && filepath.Base(s.path) != skillFile {
		seen.passOver(sdk.CauseInvalid, "its file must be named "+skillFile+", in capitals")
	}
	if s.format == plugin && s.plugin.Off != "" {
		seen.passOver(sdk.CauseSwitchedOff, s.plugin.Off)
	}
	if i := slices.IndexFunc(clients, func(c client) bool { return c.id == s.client }); i >= 0 && clients[i].applySwitches != nil {
		clients[i].applySwitches(set, &seen)
	}
	return &seen
}

// isOffered is true for the kinds that a client offers by name.
func isOffered(kind string) bool {
	return kind == sdk.KindSkill || kind == sdk.KindCommand || kind == sdk.KindSubagent
}

func (s *sighting) qualify(name string) string {
	if s.plugin == nil {
		return name
	}
	return s.plugin.Name + ":" + name
}

func (s *sighting) nameByPath() string {
	if isSkillFile(s.path) && s.format.kind == sdk.KindSkill {
		folder, _ := filepath.Abs(filepath.Dir(s.path))
		return filepath.Base(folder)
	}
	name := s.stem
	if strings.Count(filepath.Base(name), ".") > 1 && s.scope == sdk.ScopeNamed && s.plugin == nil {
		name = filepath.Base(name) // such as critic.agent.md, in any folder
	}
	for _, ending := range []string{".md", ".toml", ".js", ".ts", ".prompt", ".agent", ".chatmode"} {
		name = cmp.Or(strings.TrimSuffix(name, ending), name)
	}
	return strings.ReplaceAll(name, "/", ":")
}

func (s *sighting) passOver(cause, reason string) {
	if s.use.Loading != sdk.LoadsNever {
		s.use.Loading, s.use.Cause, s.use.Reason = sdk.LoadsNever, cause, reason
	}
}

// settleRivals decides which of the artifacts with the same name a client loads. The uses must be in each client's order of precedence.
func settleRivals(uses []*sighting) {
	type seat struct{ client, kind, name string }
	winners := map[seat]*sighting{}
	for _, seen := range uses {
		wanted := seat{seen.client, seen.draft.Kind, seen.use.Name}
		switch {
		case seen.use.Loading == sdk.LoadsNever || seen.scope == sdk.ScopeNamed:
			continue
		case seen.format.firstOnly && seen.scope == sdk.ScopeUser && seen.labelOf(filepath.Dir(seen.path)) != "~":
			wanted.name = "~"
		case seen.format.firstOnly:
			wanted.name = seen.folder
		case !isOffered(wanted.kind) || seen.isBelow:
			continue
		case seen.format == claudeCommand:
			wanted.kind = sdk.KindSkill
		}
		switch winner := winners[wanted]; {
		case winner == nil:
			winners[wanted] = seen
		case winner.draft == seen.draft:
		case seen.format.keepsNamesakes:
			seen.use.Rival = winner.draft.Key
		default:
			seen.use.Rival = winner.draft.Key
			seen.passOver(sdk.CauseShadowed, winner.draft.place+" is taken in its place")
		}
	}
}

var byEagerness = []string{sdk.LoadsAlways, sdk.LoadsListed, sdk.LoadsOnDemand, sdk.LoadsNoText, sdk.LoadsNever}

// addUse records a use. If a client finds the artifact in several places, the use that loads it earliest is kept.
func (d *draft) addUse(use sdk.ArtifactUse) {
	switch i := slices.IndexFunc(d.Uses, func(other sdk.ArtifactUse) bool { return other.Client == use.Client }); {
	case i < 0:
		d.Uses = append(d.Uses, use)
	case slices.Index(byEagerness, use.Loading) < slices.Index(byEagerness, d.Uses[i].Loading):
		d.Uses[i] = use
	}
	if use.Loading != sdk.LoadsNever && !slices.Contains(d.Clients, use.Client) {
		d.Clients = append(d.Clients, use.Client)
	}
}
