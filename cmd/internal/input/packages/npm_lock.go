package packages

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A stranger's lock file can name any URL or folder, so npm never sees one. Only its names and versions count.

const shrinkwrapFile = "npm-shrinkwrap.json"

var exactVersion = lazyregexp.New(`^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$`)

// lockedModule is an entry of such a file.
type lockedModule struct {
	name, version string
	// foreign is where the module comes from, if that is not a registry.
	foreign                       string
	isDev, isOptional, hasScripts bool
}

// readLock reads the lock files of every version.
func readLock(lock configfile.Node) (modules []lockedModule) {
	add := func(location string, entry configfile.Node) {
		m := lockedModule{name: cmp.Or(entry.Get("name").Text(), nameAt(location)),
			version: entry.Get("version").Text(),
			isDev:   entry.Get("dev").IsTrue(), hasScripts: entry.Get("hasInstallScript").IsTrue(),
			isOptional: entry.Get("optional").IsTrue() || entry.Get("devOptional").IsTrue()}
		if alias, isAlias := strings.CutPrefix(m.version, "npm:"); isAlias {
			target, _ := npmTarget(alias)
			m.name, m.version = target.Name, target.Version
		}
		resolved := entry.Get("resolved").Text()
		address, _, _ := strings.Cut(strings.NewReplacer("%2f", "/", "%2F", "/", "%40", "@").Replace(resolved), "?")
		isInRegistry := strings.HasPrefix(address, "http") && strings.Contains(address, "/"+m.name+"/-/") &&
			strings.HasSuffix(address, path.Base(m.name)+"-"+m.version+".tgz")
		if !isOfRegistry(m.name, m.version) || !exactVersion().MatchString(m.version) || resolved != "" && !isInRegistry {
			m.foreign = cmp.Or(resolved, m.version, "nowhere")
		}
		isForHere := !m.isOptional || allows(entry.Get("os"), nodeOS()) && allows(entry.Get("cpu"), nodeCPU())
		if isForHere && strings.Contains(location, "node_modules/") && !entry.Get("inBundle").IsTrue() && !entry.Get("bundled").IsTrue() {
			modules = append(modules, m)
		}
	}
	var addNested func(location string, entry configfile.Node, depth int)
	addNested = func(location string, entry configfile.Node, depth int) {
		for _, child := range entry.Get("dependencies").Members() {
			if add(path.Join(location, "node_modules", child.Key), child); depth < 32 {
				addNested(path.Join(location, "node_modules", child.Key), child, depth+1)
			}
		}
	}
	entries := lock.Get("packages").Members()
	for _, entry := range entries {
		add(entry.Key, entry)
	}
	if len(entries) == 0 {
		addNested("", lock, 0)
	}
	return modules
}

// addLocked lists what a shrinkwrap would install beyond the tree, and says why the server cannot start if it needs a foreign one.
func (t npmTree) addLocked(owner string, modules []lockedModule, release *sdk.Release) (cannotStart string) {
	installed := map[string]bool{}
	for _, m := range t {
		installed[m.name+"@"+m.version] = true
	}
	for _, m := range modules {
		switch {
		case m.foreign != "":
			if why := addForeign(release, m.name, m.foreign, false); !m.isOptional && !m.isDev {
				cannotStart = cmp.Or(cannotStart, why)
			}
		case !installed[m.name+"@"+m.version] && (!m.isOptional && !m.isDev || m.hasScripts):
			release.Dependencies = append(release.Dependencies, dependencyOf(sdk.EcosystemNPM, m.name, m.version))
			addUnknown(release, "install_scripts",
				fmt.Sprintf("the shrinkwrap of %.100q adds %s@%s, which was not fetched", owner, m.name, m.version))
		}
	}
	return cannotStart
}
