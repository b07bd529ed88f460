package packages

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	maxCommandSize = 2000
	gypBuild       = "node-gyp rebuild"
)

// npmModule is one copy of a package in a tree.
type npmModule struct {
	// location is its folder below the top of the tree, with slashes.
	location      string
	name, version string
	manifest      configfile.Node
	scripts       []sdk.InstallScript
	// isProject is true for the sources of a repository, which have yet to be built.
	isProject bool
}

// npmTree has its modules by location.
type npmTree map[string]*npmModule

// readModule returns a module even if its manifest cannot be read.
func readModule(top, location string) (*npmModule, error) {
	manifest, err := readJSONWithin(top, path.Join(location, "package.json"))
	m := &npmModule{location: location, manifest: manifest, version: manifest.Get("version").Text(),
		name: cmp.Or(manifest.Get("name").Text(), nameAt(location)), scripts: scriptsOf(manifest, "preinstall", "install", "postinstall")}
	hasOwnBuild := len(scriptsOf(manifest, "preinstall", "install")) > 0
	if !hasOwnBuild && !manifest.Get("gypfile").IsFalse() && existsWithin(top, path.Join(location, "binding.gyp")) {
		m.scripts = slices.Insert(m.scripts, 0, sdk.InstallScript{Kind: "binding.gyp", Command: gypBuild})
	}
	return m, err
}

func nameAt(location string) string {
	const folder = "node_modules/"
	if at := strings.LastIndex(location, folder); at >= 0 {
		return location[at+len(folder):]
	}
	return "the project"
}

func scriptsOf(manifest configfile.Node, events ...string) (scripts []sdk.InstallScript) {
	all := manifest.Get("scripts")
	for _, event := range events {
		if command := all.Get(event).Text(); command != "" {
			scripts = append(scripts, sdk.InstallScript{Kind: event, Command: command})
		}
	}
	return scripts
}

// asFacts masks a command before it cuts it, as half a secret would not be recognised.
func asFacts(scripts []sdk.InstallScript) (facts []sdk.InstallScript) {
	for _, script := range scripts {
		if len(script.Command) > maxCommandSize {
			script.Command = cutShort(new(mask.Masker).Text(script.Command), maxCommandSize)
		}
		facts = append(facts, script)
	}
	return facts
}

// readInstalled adds all modules below a location. It enters no link.
func (t npmTree) readInstalled(top, location string, release *sdk.Release) {
	for _, child := range realFolders(top, location, "node_modules") {
		locations := []string{child}
		if strings.HasPrefix(path.Base(child), "@") {
			locations = realFolders(top, path.Dir(child), path.Base(child))
		}
		for _, location := range locations {
			m, err := readModule(top, location)
			if err == nil {
				t[location] = m
			} else if !errors.Is(err, fs.ErrNotExist) {
				t[location] = m
				addUnknown(release, "install_scripts", fmt.Sprintf("the package.json of %.100q cannot be read", m.name))
			}
			t.readInstalled(top, location, release)
		}
	}
}

func realFolders(top, location, name string) (folders []string) {
	if info, err := os.Lstat(filepath.Join(top, location, name)); err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(top, location, name))
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			folders = append(folders, path.Join(location, name, entry.Name()))
		}
	}
	return folders
}

// identify names the modules as their registry does, since a package.json can claim any name and version.
func (t npmTree) identify(lock configfile.Node, below string) {
	for _, entry := range lock.Get("packages").Members() {
		if m := t[path.Join(below, entry.Key)]; m != nil && entry.Key != "" && !entry.Get("inBundle").IsTrue() {
			m.name, m.version = cmp.Or(entry.Get("name").Text(), nameAt(entry.Key)), entry.Get("version").Text()
		}
	}
}

// treeOfLock has the modules that this system would install. Their scripts are as the registry tells them.
func treeOfLock(lock configfile.Node, notes npmNotes) npmTree {
	tree, told := npmTree{}, notes.byVersion()
	for _, entry := range lock.Get("packages").Members() {
		if entry.Key == "" || !allows(entry.Get("os"), nodeOS()) || !allows(entry.Get("cpu"), nodeCPU()) {
			continue
		}
		m := &npmModule{location: entry.Key, manifest: entry, name: cmp.Or(entry.Get("name").Text(), nameAt(entry.Key)),
			version: entry.Get("version").Text()}
		if m.addTold(told); m.scripts == nil && entry.Get("hasInstallScript").IsTrue() {
			m.scripts = []sdk.InstallScript{{Kind: "install", Command: "(its registry does not say which)"}}
		}
		tree[entry.Key] = m
	}
	return tree
}

// addTold adds the scripts that only the registry lists for the module.
// A publisher can make that list differ from package.json, and npm then runs the registry's.
func (m *npmModule) addTold(told map[string]configfile.Node) {
	for _, script := range scriptsOf(told[m.name+"@"+m.version], "preinstall", "install", "postinstall") {
		isImplied := script.Command == gypBuild && slices.Contains(m.scripts, sdk.InstallScript{Kind: "binding.gyp", Command: gypBuild})
		if !isImplied && !slices.Contains(m.scripts, script) {
			m.scripts = append(m.scripts, script)
		}
	}
}

func (notes npmNotes) byVersion() map[string]configfile.Node {
	manifests := map[string]configfile.Node{}
	for _, manifest := range notes.manifests {
		manifests[manifest.Get("name").Text()+"@"+manifest.Get("version").Text()] = manifest
	}
	return manifests
}

// allows reads a list such as ["darwin"] or ["!win32"].
func allows(list configfile.Node, name string) bool {
	names := list.Texts()
	return !slices.Contains(names, "!"+name) && (slices.Contains(names, name) || slices.Contains(names, "any") ||
		!slices.ContainsFunc(names, func(other string) bool { return other[0] != '!' }))
}

// needs returns the modules that Node would load for a module's dependencies.
func (t npmTree) needs(m *npmModule) (needed []*npmModule) {
	lists := []string{"dependencies", "optionalDependencies", "peerDependencies"}
	if m.isProject {
		lists = append(lists, "devDependencies")
	}
	for _, list := range lists {
		for _, dependency := range m.manifest.Get(list).Members() {
			if found := t.resolve(m.location, dependency.Key); found != nil {
				needed = append(needed, found)
			}
		}
	}
	return needed
}

func (t npmTree) resolve(from, name string) *npmModule {
	for ; ; from = path.Dir(from) {
		if found := t[path.Join(from, "node_modules", name)]; found != nil || from == "." {
			return found
		}
	}
}

// inOrder puts each module after those that it needs, and the root last.
func (t npmTree) inOrder(root *npmModule) (ordered []*npmModule) {
	seen := map[string]bool{root.location: true}
	var visit func(*npmModule)
	visit = func(m *npmModule) {
		if !seen[m.location] {
			seen[m.location] = true
			for _, needed := range t.needs(m) {
				visit(needed)
			}
			ordered = append(ordered, m)
		}
	}
	for _, location := range slices.Sorted(maps.Keys(t)) {
		visit(t[location])
	}
	return append(ordered, root)
}

// addDependencies lists all modules but the root.
func (t npmTree) addDependencies(root *npmModule, release *sdk.Release) {
	direct := t.needs(root)
	for _, location := range slices.Sorted(maps.Keys(t)) {
		if m := t[location]; location != root.location {
			dependency := dependencyOf(sdk.EcosystemNPM, m.name, m.version)
			dependency.Direct, dependency.InstallScripts = slices.Contains(direct, m), asFacts(m.scripts)
			release.Dependencies = append(release.Dependencies, dependency)
		}
	}
}

// addLeftOut lists the dependencies that the guard kept from npm, and says why the server cannot start if one is needed.
func (t npmTree) addLeftOut(root *npmModule, notes npmNotes, release *sdk.Release) (cannotStart string) {
	told := notes.byVersion()
	for _, m := range t.inOrder(root) {
		for _, leftOut := range told[m.name+"@"+m.version].Get("leftOut").Elements() {
			why := addForeign(release, leftOut.Get("name").Text(), leftOut.Get("spec").Text(), m.location == root.location)
			if !leftOut.Get("optional").IsTrue() {
				cannotStart = cmp.Or(cannotStart, why)
			}
		}
	}
	return cannotStart
}

// addMissing records the dependencies that a module's own files ask for, but that the registry did not list to npm.
func (t npmTree) addMissing(root *npmModule, release *sdk.Release) {
	for _, m := range t.inOrder(root) {
		for _, wish := range m.manifest.Get("dependencies").Members() {
			switch {
			case m.isProject || t.resolve(m.location, wish.Key) != nil:
			case !isOfRegistry(wish.Key, wish.Text()):
				addForeign(release, wish.Key, wish.Text(), m == root)
			case m == root && m.manifest.Get("optionalDependencies").Get(wish.Key).IsAbsent():
				why := fmt.Sprintf("its package.json asks for %.100q, which its registry does not list", wish.Key)
				addUnknown(release, "dependencies", why)
			}
		}
	}
}

// isOfRegistry is true for a dependency whose spec is a version, range or tag, or an alias for one.
func isOfRegistry(name, spec string) bool {
	spec, isAlias := strings.CutPrefix(cmp.Or(strings.TrimSpace(spec), "*"), "npm:")
	if !isAlias {
		spec = name + "@" + spec
	}
	named, badName := npmTarget(name)
	_, badSpec := npmTarget(spec)
	return badName == nil && badSpec == nil && named.Version == ""
}

// addForeign lists a dependency that comes from no registry, and returns why a server that needs it cannot start.
func addForeign(release *sdk.Release, name, spec string, isDirect bool) string {
	p, isRemote := reach.OfNPM(spec)
	if !isRemote || p.Ecosystem == sdk.EcosystemNPM {
		p = reach.Named("generic", name, "")
		p.Ecosystem = sdk.EcosystemURL
	}
	release.Dependencies = append(release.Dependencies,
		sdk.Dependency{Ecosystem: p.Ecosystem, Name: p.Name, Version: p.Version, PURL: p.PURL, Direct: isDirect})
	why := fmt.Sprintf("its dependency %.100q comes from no registry, and so was not fetched", name)
	addUnknown(release, "dependencies", why)
	return why + "; vet that on its own, then install the server yourself and name its command"
}

// steps returns the install scripts in the order of npm: all of one kind before the next kind.
func (t npmTree) steps(root *npmModule, node *nodeRuntime, top string) (steps []Step) {
	ordered := t.inOrder(root)
	for _, event := range []string{"preinstall", "install", "postinstall"} {
		for _, m := range ordered {
			for _, script := range m.scripts {
				if script.Kind == event || script.Kind == "binding.gyp" && event == "install" {
					steps = append(steps, node.script(m, top, event, script.Command))
				}
			}
		}
	}
	return steps
}
