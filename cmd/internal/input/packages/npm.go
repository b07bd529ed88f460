package packages

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// npmPackage is a package of a registry while it is fetched.
type npmPackage struct {
	tool    *npmTool
	release sdk.Release
	root    *npmModule
	// locked is what its own shrinkwrap says.
	locked []lockedModule
	lock   configfile.Node
	// failure is why its dependencies could not be fetched.
	failure error
}

// resolveNPM unpacks a package's archive into the folder "package" below into, and has npm install or only resolve it.
func resolveNPM(ctx context.Context, tool *npmTool, target Target, into string, onlyResolve bool) (*npmPackage, error) {
	if _, err := npmTarget(strings.TrimSuffix(target.Name+"@"+target.Version, "@")); err != nil {
		return nil, err
	}
	archive, version, err := tool.pack(ctx, target)
	if err != nil {
		return nil, err
	}
	if !exactVersion().MatchString(version) || isNPMArchive(version) {
		return nil, fmt.Errorf("its registry gives it the version %.60q, which is none; check npm's registry", version)
	}
	p := &npmPackage{tool: tool, release: releaseOf(reach.Named(sdk.EcosystemNPM, target.Name, version))}
	p.release.Digest, err = digestOf(archive, "sha512")
	isWanted := func(name string) bool { return !onlyResolve || !strings.Contains(name, "/") }
	if err = cmp.Or(err, checkDigest(archive, target.Digest), untar(ctx, archive, filepath.Join(into, "package"), isWanted)); err != nil {
		return nil, err
	}
	if p.root, err = readModule(into, "package"); err != nil {
		return nil, fmt.Errorf("its archive has no package.json that can be read; %s", notToTrust)
	}
	p.root.name, p.root.version = target.Name, version
	p.root.addTold(tool.notes().byVersion())
	p.release.InstallScripts = asFacts(p.root.scripts)
	shrinkwrap, _ := readJSONWithin(into, "package/"+shrinkwrapFile)
	p.locked = readLock(shrinkwrap)
	wishes := map[string]map[string]string{"dependencies": {target.Name: version}}
	if err := errors.Join(tool.setProject(wishes), tool.prefer(p.locked)); err != nil {
		return nil, err
	}
	var viewing sync.WaitGroup
	viewing.Go(func() { p.addRegistryFacts(ctx) })
	p.lock, p.failure = tool.install(ctx, onlyResolve)
	if viewing.Wait(); ctx.Err() != nil {
		return nil, cmp.Or(p.failure, context.Cause(ctx))
	}
	if p.failure != nil {
		addUnknown(&p.release, "dependencies", p.failure.Error())
	}
	return p, nil
}

// addRegistryFacts adds what only the registry can know.
func (p *npmPackage) addRegistryFacts(ctx context.Context) {
	view, err := p.tool.run(ctx, "view", "--", p.release.Name+"@"+p.release.Version)
	if err != nil {
		addUnknown(&p.release, "published", err.Error())
		addUnknown(&p.release, "provenance", err.Error())
		return
	}
	view = append(view.Elements(), view)[0]
	setPublished(&p.release, view.Get("time").Get(p.release.Version).Text())
	if deprecated := view.Get("deprecated"); !deprecated.IsFalse() {
		p.release.Deprecated = deprecated.Text()
	}
	switch dist := view.Get("dist"); {
	case !dist.Get("attestations").IsAbsent():
		p.release.Provenance = sdk.ProvenancePresent
	case !dist.Get("signatures").IsAbsent(): // npm's own registry signs every version, so this one passes such fields on
		p.release.Provenance = sdk.ProvenanceAbsent
	default:
		addUnknown(&p.release, "provenance", "its registry passes on neither signatures nor attestations")
	}
}

func describeNPM(ctx context.Context, asked sdk.Package, scratch string) (sdk.Release, error) {
	target := Target{Ecosystem: asked.Ecosystem, Name: asked.Name, Version: asked.Version}
	isChosen := asked.RegistrySetBy == sdk.SetByEntry || asked.RegistrySetBy == sdk.SetByFolder
	if isChosen && asked.Registry != target.Package().Registry {
		// The user's registry may have a stranger's package of that name.
		return sdk.Release{}, fmt.Errorf("its %s chooses the registry %s, and only your own is asked; set it in your own .npmrc",
			asked.RegistrySetBy, asked.Registry)
	}
	tool, err := newNPM(scratch)
	if err != nil {
		return sdk.Release{}, err
	}
	p, err := resolveNPM(ctx, tool, target, scratch, true)
	if err != nil {
		return sdk.Release{}, err
	}
	notes := tool.notes()
	tree, told := treeOfLock(p.lock, notes), notes.byVersion()
	root := cmp.Or(tree["node_modules/"+target.Name], p.root)
	tree.addDependencies(root, &p.release)
	tree.addLeftOut(root, notes, &p.release)
	tree.addLocked(target.Name, p.locked, &p.release)
	for _, m := range tree.inOrder(root) {
		if m != root && told[m.name+"@"+m.version].Get("shrinkwrapped").IsTrue() {
			addUnknown(&p.release, "dependencies", m.name+" has a shrinkwrap, which is read only when the package is vetted by name")
		}
	}
	return p.release, nil
}

func fetchNPM(ctx context.Context, target Target, into string) (fetched *Fetched, err error) {
	tool, err := newNPM(into)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, tool.close()) }()
	p, err := resolveNPM(ctx, tool, target, into, false)
	if err != nil {
		return nil, err
	}
	fetched = &Fetched{Release: p.release, Source: filepath.Join(into, "package")}
	if p.failure != nil {
		npmTree{}.addLeftOut(p.root, tool.notes(), &fetched.Release)
		fetched.CannotStart = cannotInstall(p.failure)
		return fetched, nil
	}
	tree, err := tool.moveTree(p.lock, into, ".", &fetched.Release)
	root := tree["node_modules/"+target.Name]
	if err = cmp.Or(err, os.RemoveAll(fetched.Source)); err != nil {
		return nil, err
	} else if root == nil {
		return nil, errors.New("npm did not install it; check npm's settings")
	}
	fetched.Source = filepath.Join(into, root.location)
	// These are the scripts that will run, even if npm has read the archive differently.
	fetched.Release.InstallScripts = asFacts(root.scripts)
	return fetched, fetched.completeNode(ctx, target, tool.notes(), tree, root, into)
}

func cannotInstall(failure error) string {
	if npmErrorCode(failure) == "EBADPLATFORM" {
		return "it or a dependency is made for another system; vet it on that one"
	}
	return fmt.Sprintf("its dependencies cannot be installed: %v; check npm's registry, or try another version", failure)
}

// moveTree moves what npm has installed into a project below top, and reads it there.
func (n *npmTool) moveTree(lock configfile.Node, top, project string, release *sdk.Release) (npmTree, error) {
	from, to := filepath.Join(n.folder, "node_modules"), filepath.Join(top, project, "node_modules")
	// npm's hidden lock file has the registry's URLs, which may hold a login.
	err := cmp.Or(os.MkdirAll(from, 0o700), os.RemoveAll(filepath.Join(from, ".package-lock.json")), os.RemoveAll(to), os.Rename(from, to))
	if err != nil {
		return nil, err
	}
	tree := npmTree{}
	tree.readInstalled(top, project, release)
	tree.identify(lock, project)
	told := n.notes().byVersion()
	for _, m := range tree {
		m.addTold(told)
	}
	return tree, nil
}

// completeNode adds the dependencies and the steps of a tree that npm has installed.
func (f *Fetched) completeNode(ctx context.Context, target Target, notes npmNotes, tree npmTree, root *npmModule, top string) error {
	tree.addDependencies(root, &f.Release)
	f.CannotStart = cmp.Or(f.CannotStart, tree.addLeftOut(root, notes, &f.Release))
	tree.addMissing(root, &f.Release)
	for _, m := range tree.inOrder(root) {
		if shrinkwrap, err := readJSONWithin(top, path.Join(m.location, shrinkwrapFile)); err == nil {
			f.CannotStart = cmp.Or(f.CannotStart, tree.addLocked(m.name, readLock(shrinkwrap), &f.Release))
		}
	}
	node, err := findNode(ctx, top, notes.npm)
	if err != nil {
		return err
	}
	f.Runtime, f.Prepare = node.paths(), tree.steps(root, node, top)
	for _, script := range buildOf(root) {
		f.Prepare = append(f.Prepare, node.script(root, top, script.Kind, script.Command))
	}
	programs := programsOf(root, top)
	if root.isProject && len(programs) == 0 {
		if start, isFound := node.startOfProject(root, top, target.Args); isFound {
			f.Start = start
			return nil
		}
	}
	usual := path.Base(root.name)
	names := slices.Sorted(maps.Keys(programs))
	if programs[usual] == "" && len(slices.Compact(slices.Sorted(maps.Values(programs)))) == 1 {
		usual = names[0] // all are one file
	}
	name, args, whyNot := chooseProgram(target, slices.Collect(maps.Keys(programs)), usual)
	if f.CannotStart = cmp.Or(f.CannotStart, whyNot); whyNot == "" {
		f.Start = node.start(root, top, name, programs[name], args)
	}
	return nil
}

// programsOf returns the files of a module's programs by their names. As in npm, none can lie outside its folder.
func programsOf(m *npmModule, top string) map[string]string {
	programs := map[string]string{}
	add := func(name, file string) {
		name, file = path.Base(strings.ReplaceAll(name, `\`, "/")), path.Clean("/" + strings.ReplaceAll(file, `\`, "/"))[1:]
		if file != "" && strings.Trim(name, "./") != "" {
			programs[name] = file
		}
	}
	bin := m.manifest.Get("bin")
	add(m.name, bin.Text())
	for _, program := range bin.Members() {
		add(program.Key, program.Text())
	}
	for _, program := range bin.Elements() {
		add(program.Text(), program.Text())
	}
	if folder := path.Clean("/" + m.manifest.Get("directories").Get("bin").Text())[1:]; folder != "" && bin.IsAbsent() &&
		existsWithin(top, path.Join(m.location, folder)) {
		files, _ := os.ReadDir(filepath.Join(top, m.location, folder))
		for _, file := range files {
			if file.Type().IsRegular() && !strings.HasPrefix(file.Name(), ".") {
				add(file.Name(), path.Join(folder, file.Name()))
			}
		}
	}
	return programs
}

var (
	plainNodeLine = lazyregexp.New(`^#! ?\S*[/ ](?:env +)?node\s*$`)
	nodeFile      = lazyregexp.New(`\.[cm]?js$`)
)

// start runs a program through its link, as npx does, since a program may go by the name that it is called by.
func (node *nodeRuntime) start(m *npmModule, top, name, file string, args []string) Step {
	folder := filepath.Join(top, m.location)
	step := Step{Name: name, Program: filepath.Join(folder, file), Args: args, Env: map[string]string{"PATH": node.searchPath(folder, top)}}
	link := filepath.Join(top, "node_modules", ".bin", name)
	if linked, _ := filepath.EvalSymlinks(link); linked == step.Program && runtime.GOOS != "windows" {
		step.Program = link
	}
	content, _ := readWithin(top, path.Join(m.location, file)) // a script may yet make it
	first, _, _ := bytes.Cut(content, []byte("\n"))
	if plainNodeLine().Match(first) || !bytes.HasPrefix(first, []byte("#!")) && nodeFile().MatchString(file) {
		step.Program, step.Args = node.Program, append([]string{step.Program}, args...)
	}
	return step
}

// buildOf returns the scripts that make a project's package. One from a registry comes built.
func buildOf(m *npmModule) []sdk.InstallScript {
	if !m.isProject {
		return nil
	}
	prepare := scriptsOf(m.manifest, "preprepare", "prepare", "postprepare")
	if slices.ContainsFunc(prepare, func(script sdk.InstallScript) bool { return strings.Contains(script.Command, "build") }) {
		return prepare
	}
	return append(scriptsOf(m.manifest, "prebuild", "build", "postbuild"), prepare...)
}
