package baseline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Pins are the baselines that a scan is held against. Either may be nil.
type Pins struct {
	// Project comes first. It is the named baseline, or that of the working directory.
	Project *File
	// User applies in every directory, to the servers that are not a project's.
	User *File
	// Partial is true if the scan left servers out on purpose, so that an absent one is no drift.
	Partial bool
	// UserPartial says so of the user's pins alone, which cover more than one scan's sources.
	UserPartial bool
}

// Compare adds the differences to the inventory, for the checks to judge, and returns them as drift.
func (p Pins) Compare(inventory *sdk.Inventory) []Drift {
	inventory.Facts = append(inventory.Facts, sdk.FactBaseline)
	slices.Sort(inventory.Facts)
	drift := []Drift{}
	pinned, absent := map[string]Server{}, map[string]Server{}
	for _, file := range []*File{p.User, p.Project} {
		if file == nil {
			continue
		}
		servers := slices.DeleteFunc(slices.Clone(inventory.Servers), func(server sdk.Server) bool {
			return file == p.User && BelongsToProject(server)
		})
		unclaimed := maps.Clone(file.Servers)
		for name, key := range file.Match(servers) {
			pinned[name] = file.Servers[key]
			delete(unclaimed, key)
		}
		if !p.Partial && (file != p.User || !p.UserPartial) {
			maps.Copy(absent, unclaimed)
		}
	}
	for i := range inventory.Servers {
		server := &inventory.Servers[i]
		was, isPinned := pinned[server.Name]
		switch measured := server.Status == sdk.StatusOK; {
		case isPinned && measured:
			now := Pin(*server)
			server.Baseline = &sdk.Baseline{Changes: changes(was, now)}
			drift = append(drift, sinceBaseline.describe(server.Name, was, now, server.Baseline.Changes)...)
		case isPinned:
			drift = append(drift, Drift{Kind: serverNotMeasured, Server: server.Name, Summary: fmt.Sprintf(
				"server '%s' is pinned, but was not measured (was %s tokens)", server.Name, human.Number(was.TotalAnthropic))})
		case measured && (p.Project != nil || !BelongsToProject(*server)):
			drift = append(drift, added(server.Name, Server{TotalAnthropic: server.Tokens.Anthropic}))
		}
	}
	for name, was := range absent {
		drift = append(drift, removed(name, was))
	}
	slices.SortStableFunc(drift, func(a, b Drift) int { return strings.Compare(a.Server, b.Server) })
	return drift
}

// BelongsToProject is true for a server whose name may mean another server in another directory.
func BelongsToProject(server sdk.Server) bool {
	return server.Config.Scope == "project" || server.Config.Scope == "local"
}

// Match returns the key of each server's pins. A server keeps them when another of the same name comes or goes,
// although that changes how its own name is qualified.
func (f *File) Match(servers []sdk.Server) map[string]string {
	keys, claimed := map[string]string{}, map[string]bool{}
	for _, server := range servers {
		if _, isPinned := f.Servers[server.Name]; isPinned {
			keys[server.Name], claimed[server.Name] = server.Name, true
		}
	}
	type pairing struct {
		server, key string
		sharedTools int
	}
	var pairings []pairing
	pinnedKeys := slices.Sorted(maps.Keys(f.Servers))
	for _, server := range servers {
		for _, key := range pinnedKeys {
			if keys[server.Name] == "" && !claimed[key] && isConfiguredAs(server, key) {
				pairings = append(pairings, pairing{server.Name, key, sharedTools(f.Servers[key], server)})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return b.sharedTools - a.sharedTools })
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

func sharedTools(pins Server, server sdk.Server) int {
	shared := 0
	for _, tool := range server.Tools {
		if pins.Tools[tool.Name].Hash == tool.Hash {
			shared++
		}
	}
	return shared
}

// Update pins the servers that were measured. One that was not keeps its pins.
// The pins of all other servers are dropped, unless keepOthers is true.
func (f *File) Update(servers []sdk.Server, keepOthers bool) {
	keys, earlier := f.Match(servers), maps.Clone(f.Servers)
	if !keepOthers {
		clear(f.Servers)
	}
	for _, server := range servers {
		key, wasPinned := keys[server.Name]
		switch {
		case server.Status == sdk.StatusOK && wasPinned && keepOthers:
			f.Servers[key] = Pin(server)
		case server.Status == sdk.StatusOK:
			f.Servers[server.Name] = Pin(server)
		case wasPinned:
			f.Servers[key] = earlier[key]
		}
	}
}
