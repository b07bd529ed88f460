package fleetdiff

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type packageKey struct{ ecosystem, name string }

func (k packageKey) change(change string, before, after []string) Change {
	return Change{Kind: Package, Name: k.name, Key: k.ecosystem, Change: change, Before: versionsOf(before), After: versionsOf(after)}
}

func versionsOf(versions []string) string {
	var words []string
	for _, version := range versions {
		words = append(words, cmp.Or(version, "unpinned"))
	}
	return strings.Join(words, ", ")
}

func (c *comparer) packageMark(key packageKey, version string) mark {
	return c.markOf(Package, key.ecosystem, key.name, version)
}

// packagesOf returns the sorted versions of each package that the servers run.
func packagesOf(servers []sdk.Server) map[packageKey][]string {
	all := map[packageKey][]string{}
	for _, server := range servers {
		for _, run := range server.Config.Packages {
			key := packageKey{run.Ecosystem, run.Name}
			if at, isThere := slices.BinarySearch(all[key], run.Version); !isThere {
				all[key] = slices.Insert(all[key], at, run.Version)
			}
		}
	}
	return all
}

func inOrder(packages map[packageKey][]string) iter.Seq2[packageKey, []string] {
	byName := func(a, b packageKey) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.ecosystem, b.ecosystem))
	}
	return func(yield func(packageKey, []string) bool) {
		for _, key := range slices.SortedFunc(maps.Keys(packages), byName) {
			if !yield(key, packages[key]) {
				return
			}
		}
	}
}

func (c *comparer) comparePackages(was, now *machine) {
	before, after := packagesOf(was.Inventory.Servers), packagesOf(now.Inventory.Servers)
	for key, versions := range inOrder(after) {
		if before[key] == nil {
			c.add(now, key.change(Added, nil, versions), c.packageMark(key, ""))
			continue
		}
		for _, version := range versions {
			if !slices.Contains(before[key], version) {
				c.add(now, key.change(Version, before[key], []string{version}), c.packageMark(key, "@"+version))
			}
		}
	}
	seen := slices.DeleteFunc(slices.Clone(was.Inventory.Servers), func(server sdk.Server) bool { return isHidden(server, now.Inventory) })
	for key, versions := range inOrder(packagesOf(seen)) {
		if after[key] == nil {
			c.add(now, key.change(Removed, versions, nil), 0)
		}
	}
}
