package baseline

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Layer is one baseline that servers are compared with.
type Layer struct {
	*File
	Path string
	// Owner says whose baseline this is. A baseline that a flag names counts as [settings.Project].
	Owner settings.Authority
	// Partial is true if the baseline may cover servers that the run leaves out. A missing server is then no drift.
	Partial bool
	// IsNamed is true for the baseline that a flag names.
	IsNamed bool
}

// named describes this baseline for the checks.
func (l Layer) named() sdk.BaselineFile {
	switch {
	case l.IsNamed:
		return sdk.BaselineFile{Scope: sdk.ScopeNamed, File: l.Path}
	case l.Owner == settings.Managed:
		return sdk.BaselineFile{Scope: sdk.ScopeManaged, File: l.Path}
	case l.Owner == settings.Personal:
		return sdk.BaselineFile{Scope: sdk.ScopeUser}
	}
	return sdk.BaselineFile{Scope: sdk.ScopeProject}
}

// Pins are all baselines of a run. A server must match each that pins it, so none can replace another.
type Pins []Layer

// match pairs servers with their pins. In the user's or the machine's baseline, a shared name alone is no match.
func (l Layer) match(servers []sdk.Server) map[string]string {
	return l.Match(slices.DeleteFunc(slices.Clone(servers), func(server sdk.Server) bool {
		isPinned := func(name string) bool { return l.Servers[name].isLaunchOf(server.Config) }
		isOthers := BelongsToProject(server) && l.Owner == settings.Personal && !slices.ContainsFunc(server.Config.Names, isPinned)
		// Source code and a bundle's manifest only approximate what the server lists.
		isNear := server.Code != nil && (filepath.Ext(server.Config.File) != ".json" || server.Config.Command != "")
		return isOthers || isNear && l.Owner != settings.Project
	}))
}

// Compare adds the differences to the inventory, for the checks to judge, and returns them as drift.
func (p Pins) Compare(inventory *sdk.Inventory) []Drift {
	inventory.Facts = slices.Compact(slices.Sorted(slices.Values(append(inventory.Facts, sdk.FactBaseline))))
	drift, pinned := []Drift{}, map[string][]pinnedIn{}
	for _, layer := range p {
		unclaimed := maps.Clone(layer.Servers)
		for name, key := range layer.match(inventory.Servers) {
			pinned[name] = append(pinned[name], pinnedIn{layer.Servers[key], layer.named()})
			delete(unclaimed, key)
		}
		for name, was := range unclaimed {
			if !layer.Partial {
				drift = append(drift, removed(name, was))
			}
		}
	}
	for i := range inventory.Servers {
		server := &inventory.Servers[i]
		if server.Baseline = nil; pinned[server.Name] == nil && server.Status == sdk.StatusOK && p.WouldPin(*server) {
			drift = append(drift, added(server.Name, Server{TotalAnthropic: server.Tokens.Anthropic}))
		}
		drift = append(drift, compare(server, pinned[server.Name])...)
	}
	slices.SortStableFunc(drift, func(a, b Drift) int { return strings.Compare(a.Server, b.Server) })
	return drift
}

// WouldPin reports whether a baseline would have pinned the server if it had existed then.
func (p Pins) WouldPin(server sdk.Server) bool {
	return slices.ContainsFunc(p, func(layer Layer) bool {
		return layer.Owner == settings.Project || layer.Owner == settings.Personal && !BelongsToProject(server)
	})
}

// pinnedIn is a server as one baseline has it.
type pinnedIn struct {
	Server
	baseline sdk.BaselineFile
}

// compare reports a change once, however many baselines show it.
func compare(server *sdk.Server, pins []pinnedIn) (drift []Drift) {
	if pins == nil {
		return nil
	}
	now, all, told := Server{Launch: launchOf(server.Config), Releases: releasesOf(*server)}, []sdk.Change{}, map[string]bool{}
	if server.Status == sdk.StatusOK {
		now = Pin(*server)
	} else {
		pinnedTokens := human.Number(pins[0].TotalAnthropic)
		summary := fmt.Sprintf("server '%s' is pinned, but was not measured (was %s tokens)", server.Name, pinnedTokens)
		drift = []Drift{{Kind: serverNotMeasured, Server: server.Name, Summary: summary}}
	}
	var differsFrom []sdk.BaselineFile
	var unsure []string
	for i, pin := range pins {
		was, now := pin.Server, now.inPinnedOrder(pin.Server)
		found := changes(was, now)
		unsure = append(unsure, uncompared(was.Releases, now.Releases)...)
		if len(found) > 0 {
			differsFrom = append(differsFrom, pin.baseline)
		}
		found = slices.DeleteFunc(found, func(change sdk.Change) bool {
			key := change.Kind + change.Tool + change.Name + fieldNames(change.Fields)
			defer func() { told[key] = true }()
			return told[key]
		})
		if all = append(all, found...); i > 0 {
			was.TotalAnthropic = now.TotalAnthropic // growth is told against the first
		}
		drift = append(drift, sinceBaseline.describe(server.Name, was, now, found)...)
	}
	if server.Status == sdk.StatusOK || len(all) > 0 {
		uncompared := slices.Compact(slices.Sorted(slices.Values(unsure)))
		server.Baseline = &sdk.Baseline{Changes: all, DiffersFrom: differsFrom, Uncompared: uncompared}
	}
	return drift
}

// Covered holds the names of those servers that a baseline pins.
func (p Pins) Covered(servers ...sdk.Server) map[string]bool {
	covered := map[string]bool{}
	for _, layer := range p {
		for name := range layer.match(servers) {
			covered[name] = true
		}
	}
	return covered
}

// NameOf returns the name under which this exact launch is pinned, or "".
// A pin that holds a variable does not count, because the variable could stand for another server.
func (p Pins) NameOf(config sdk.Config) string {
	now := launchOf(config)
	now.isExpanded = false
	for _, layer := range p {
		for _, name := range slices.Sorted(maps.Keys(layer.Servers)) {
			if pinned := layer.Servers[name].Launch; pinned != nil && now.differencesFrom(pinned) == nil {
				return name
			}
		}
	}
	return ""
}

// BeyondProject returns the user's and the managed baselines.
func (p Pins) BeyondProject() Pins {
	return slices.DeleteFunc(slices.Clone(p), func(layer Layer) bool { return layer.Owner == settings.Project })
}

// Paths lists the files.
func (p Pins) Paths() (paths []string) {
	for _, layer := range p {
		paths = append(paths, layer.Path)
	}
	return paths
}

// BelongsToProject is true for a server whose name may mean another server in another directory.
func BelongsToProject(server sdk.Server) bool {
	return server.Config.Scope == sdk.ScopeProject || server.Config.Scope == sdk.ScopeLocal
}

// Match returns the key of each server's pins.
// A server keeps its pins when another server of the same name is added or removed, although that changes its qualified name.
func (f *File) Match(servers []sdk.Server) map[string]string {
	keys, claimed := map[string]string{}, map[string]bool{}
	for _, server := range servers {
		if _, isPinned := f.Servers[server.Name]; isPinned {
			keys[server.Name], claimed[server.Name] = server.Name, true
		}
	}
	type pairing struct {
		server, key string
		likeness    int
	}
	var pairings []pairing
	pinnedKeys := slices.Sorted(maps.Keys(f.Servers))
	for _, server := range servers {
		for _, key := range pinnedKeys {
			if keys[server.Name] == "" && !claimed[key] && isConfiguredAs(server, key) {
				pairings = append(pairings, pairing{server.Name, key, likeness(f.Servers[key], server)})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return b.likeness - a.likeness })
	for _, pairing := range pairings {
		if keys[pairing.server] == "" && !claimed[pairing.key] {
			keys[pairing.server], claimed[pairing.key] = pairing.key, true
		}
	}
	return keys
}

func isConfiguredAs(server sdk.Server, key string) bool {
	return slices.ContainsFunc(server.Config.Names, func(name string) bool { return key == name || strings.HasPrefix(key, name+"@") })
}

// likeness counts the tools that are as they were pinned. The same launch counts for more than all of them.
func likeness(pins Server, server sdk.Server) int {
	shared := 0
	if pins.isLaunchOf(server.Config) {
		shared = engine.MaxTools
	}
	for _, tool := range server.Tools {
		if pins.Tools[tool.Name].Hash == tool.Hash {
			shared++
		}
	}
	return shared
}

// Update pins the servers that were measured. An unmeasured server keeps its pins, and so does any other server for which keeps is true.
func (f *File) Update(servers []sdk.Server, keeps func(name string) bool) {
	keys, earlier := f.Match(servers), maps.Clone(f.Servers)
	maps.DeleteFunc(f.Servers, func(key string, _ Server) bool { return !keeps(key) })
	for _, server := range servers {
		key, wasPinned := keys[server.Name]
		switch {
		case server.Status == sdk.StatusOK && wasPinned && keeps(key):
			f.Servers[key] = pinAgain(server, earlier[key])
		case server.Status == sdk.StatusOK && wasPinned:
			f.Servers[server.Name] = pinAgain(server, earlier[key])
		case server.Status == sdk.StatusOK:
			f.Servers[server.Name] = Pin(server)
		case wasPinned:
			f.Servers[key] = earlier[key]
		}
	}
}
