package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These find the cause in what uv or pip says.
var (
	pyLacksWheel = lazyregexp.New(`(?:Wheels are required for .|No matching distribution found for )([A-Za-z0-9][\w.-]*)`)
	pyByAddress  = lazyregexp.New(`URL dependency: ([\w.-]+)|Package .([\w.-]+). was included as a URL dependency`)
	pyNeedsOther = lazyregexp.New(`(?:does not satisfy Python|Requires-Python |different Python: \S+ not in ')([<>=~!][\d.*<>=~!, ]*[\d*])`)
)

// pyRoot is the package that was asked for, without its dependencies.
type pyRoot struct {
	release sdk.Release
	// wheel is empty if the folder holds its source distribution.
	wheel  pyWheel
	folder string
}

func pyWanted(target Target) (pyRequirement, error) {
	version := target.Version
	if version == "latest" {
		version = ""
	} else if version != "" && !strings.ContainsAny(version[:1], "=<>~!") {
		version = "==" + version
	}
	wanted, isValid := parsePyRequirement(target.Name + "[" + target.Extras + "]" + version)
	if !isValid || wanted.address != "" || wanted.marker != "" {
		return wanted, errors.New("this is no name and version of a Python package; write pypi:NAME or pypi:NAME==VERSION")
	}
	return wanted, nil
}

func fetchPyPI(ctx context.Context, target Target, into string) (*Fetched, error) {
	wanted, err := pyWanted(target)
	if err != nil {
		return nil, err
	}
	tools, err := findPyTools(ctx)
	if err != nil {
		return nil, err
	}
	defer tools.close()
	root, err := tools.fetchRoot(ctx, wanted, target.Digest, filepath.Join(into, "package"))
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	fetched := &Fetched{Release: root.release, Source: root.folder}
	if root.wheel.name == "" {
		project := readPyProject(pyFiles(root.folder), wanted.extras)
		project.name, project.isBuilt = wanted.name, true
		return fetched, tools.prepareProject(ctx, fetched, project, target, into, nil)
	}

	own := pyFiles(root.folder).installed(wanted.name)
	env := newPyEnvironment(tools.python, filepath.Join(into, "env"))
	wheels, err := tools.resolveRoot(ctx, root, wanted)
	if err == nil {
		err = tools.install(ctx, tools.python, wheels, env.site)
	}
	if err != nil {
		why := tools.explain(ctx, err)
		fetched.Release.InstallScripts = slices.Concat(slices.Collect(maps.Values(pyFiles(root.folder).startupCode()))...)
		fetched.CannotStart, fetched.Declared = why, pyDeclared(root.folder, wanted.name)
		addPyDependencies(&fetched.Release, nil, own.wanted(wanted.extras), nil, why)
		return fetched, ctx.Err()
	}
	addPyDependencies(&fetched.Release, wheels, own.wanted(wanted.extras), pyFiles(env.site).startupCode(), "")
	tellPyVersions(root.folder, tools.python, wheels)
	fetched.Declared, fetched.Runtime = pyDeclared(root.folder, wanted.name), tools.python.runtime()
	if err := env.finish(own.scripts); err != nil {
		return nil, err
	}
	fetched.Start, fetched.CannotStart = env.start(target, wanted.name, own.scripts, pyFiles(root.folder), ".")
	return fetched, nil
}

// describePyPI resolves the dependencies, and opens only the package itself.
func describePyPI(ctx context.Context, asked sdk.Package) (sdk.Release, error) {
	wanted, err := pyWanted(Target{Name: asked.Name, Version: asked.Version})
	if err != nil {
		return sdk.Release{}, err
	}
	tools, err := findPyTools(ctx)
	if err != nil {
		return sdk.Release{}, err
	}
	defer tools.close()
	root, err := tools.fetchRoot(ctx, wanted, "", filepath.Join(string(tools.pyDesk), "package"))
	if err != nil {
		return sdk.Release{}, cmp.Or(ctx.Err(), err)
	}
	var wheels []pyWheel
	direct, why := pyFiles(root.folder).installed(wanted.name).wanted(wanted.extras), ""
	if root.wheel.name != "" {
		wheels, err = tools.resolveRoot(ctx, root, wanted)
	} else {
		project := readPyProject(pyFiles(root.folder), wanted.extras)
		root.release.InstallScripts, direct, why = project.buildScripts(), project.wanted(wanted.extras), project.doubt
		wheels, err = tools.resolveAll(ctx, direct)
	}
	if err != nil {
		why = tools.explain(ctx, err)
	}
	addPyDependencies(&root.release, wheels, direct, pyFiles(root.folder).startupCode(), why)
	if why == "" && len(root.release.Dependencies) > 0 {
		addUnknown(&root.release, "install_scripts", "its dependencies were not opened")
	}
	return root.release, ctx.Err()
}

// fetchRoot gets the version that the user would get. Left to itself, a tool that may not build would fall back to an older one.
func (t *pyTools) fetchRoot(ctx context.Context, wanted pyRequirement, digest, folder string) (root pyRoot, err error) {
	all, unread := t.listings(ctx, wanted.name)
	newest, pinned := newestPyFiles(all, wanted.specifier), wanted
	isExact := strings.HasPrefix(wanted.specifier, "==") && !strings.ContainsAny(wanted.specifier, "*,")
	if !isExact && (unread != nil || t.holdsBack) {
		newest = nil
	}
	if newest != nil {
		if err := t.usePython(ctx, newest[0].python); err != nil {
			return root, err
		}
		if !isExact {
			pinned.specifier = "==" + newest[0].version
		}
	}
	wheel, err := t.resolveAlone(ctx, pinned)
	if err != nil {
		sources := lists.Filter(newest, func(file pyListing) bool { return !file.isWheel() })
		isPure := slices.ContainsFunc(newest, func(file pyListing) bool { return strings.HasSuffix(file.name, "py3-none-any.whl") })
		switch {
		case len(sources) > 0 && !isPure:
			return t.fetchSource(ctx, sources[0], wanted.name, digest, folder)
		case unread == nil && len(all) == 0:
			return root, fmt.Errorf("your Python index has no package %s; check the name, or set UV_DEFAULT_INDEX or PIP_INDEX_URL", wanted.name)
		case unread == nil && newestPyFiles(all, wanted.specifier) == nil:
			newest = append(newestPyFiles(all, ""), all[len(all)-1])
			return root, fmt.Errorf("your Python index has no version %s of %s; name one that it has, such as %s",
				strings.TrimPrefix(wanted.specifier, "=="), wanted.name, newest[0].version)
		}
		return root, err
	}
	if digest != "" && wheel.digest != digest {
		return root, fmt.Errorf("its wheel hashes to %s, but was announced as %s; %s", cmp.Or(wheel.digest, "nothing known"), digest, notToTrust)
	}
	if err := t.install(ctx, t.python, []pyWheel{wheel}, folder); err != nil {
		return root, err
	}
	file := pyListing{version: wheel.version}
	for _, listed := range all {
		if listed.name == wheel.file && (listed.digest == "" || listed.digest == wheel.digest) {
			file = listed
		}
	}
	file.digest, file.published = wheel.digest, cmp.Or(file.published, wheel.published)
	return pyRoot{pyRelease(wanted.name, file, unread), wheel, folder}, t.usePython(ctx, pyFiles(folder).installed(wanted.name).python)
}

func (t *pyTools) resolveAlone(ctx context.Context, wanted pyRequirement) (pyWheel, error) {
	wheels, err := t.resolve(ctx, t.python, []pyRequirement{wanted}, false)
	if needed := pyNeedsOther().FindAllStringSubmatch(allSaid(err), -1); needed != nil {
		if err = t.usePython(ctx, needed[len(needed)-1][1]); err == nil {
			wheels, err = t.resolve(ctx, t.python, []pyRequirement{wanted}, false)
		}
	}
	if err == nil && (len(wheels) != 1 || wheels[0].name != wanted.name) {
		err = fmt.Errorf("the index gave no wheel of %s", wanted.name)
	}
	if err != nil {
		return pyWheel{}, err
	}
	return wheels[0], nil
}

// resolveRoot makes sure that the wheel that will run is the one that was described.
func (t *pyTools) resolveRoot(ctx context.Context, root pyRoot, wanted pyRequirement) ([]pyWheel, error) {
	wanted.specifier = "==" + root.wheel.version
	wheels, err := t.resolve(ctx, t.python, []pyRequirement{wanted}, true)
	isRoot := func(wheel pyWheel) bool { return wheel.file == root.wheel.file && wheel.digest == root.wheel.digest }
	if err == nil && !slices.ContainsFunc(wheels, isRoot) {
		return nil, errors.New("the index gave two different wheels for one version")
	}
	return wheels, err
}

// resolveAll leaves out the requirements that come from no index.
func (t *pyTools) resolveAll(ctx context.Context, wanted []pyRequirement) ([]pyWheel, error) {
	if wanted = lists.Filter(wanted, func(r pyRequirement) bool { return r.address == "" }); len(wanted) == 0 {
		return nil, nil
	}
	return t.resolve(ctx, t.python, wanted, true)
}

// fetchSource downloads a source distribution itself, since both tools would run its code.
func (t *pyTools) fetchSource(ctx context.Context, file pyListing, name, digest, folder string) (root pyRoot, err error) {
	archive := filepath.Join(string(t.pyDesk), "source")
	listed := file.digest
	if err = t.download(ctx, file, archive); err == nil {
		file.digest, err = digestOf(archive, "sha256")
	}
	if err == nil {
		err = cmp.Or(checkDigest(archive, listed), checkDigest(archive, digest))
	}
	if err == nil && strings.HasSuffix(file.name, ".zip") {
		err = unzipPython(ctx, archive, folder)
	} else if err == nil {
		err = untar(ctx, archive, folder, func(string) bool { return true })
	}
	if err != nil {
		return root, fmt.Errorf("it has no wheel for this system, and its source cannot be had: %w", err)
	}
	if entries, _ := os.ReadDir(folder); len(entries) == 1 && entries[0].IsDir() {
		folder = filepath.Join(folder, entries[0].Name())
	}
	return pyRoot{release: pyRelease(name, file, nil), folder: folder}, nil
}

// explain says why the dependencies cannot be installed, and how to go on.
func (t *pyTools) explain(ctx context.Context, err error) string {
	if found := pyByAddress().FindStringSubmatch(allSaid(err)); found != nil {
		return pyAddressFault(found[1] + found[2])
	}
	if found := pyLacksWheel().FindStringSubmatch(allSaid(err)); found != nil {
		if files, _ := t.listings(ctx, pyName(found[1])); slices.ContainsFunc(files, func(file pyListing) bool { return !file.isWheel() }) {
			return fmt.Sprintf("its dependency %s has no wheel that fits this system, and building one would run its code; "+
				"build it where that is safe, and name the wheel's folder in UV_FIND_LINKS or PIP_FIND_LINKS", pyName(found[1]))
		}
	}
	return "its dependencies cannot be installed: " + err.Error()
}

// allSaid is not cut short, as the text of a tool's error is.
func allSaid(err error) string {
	if failed, isFailure := errors.AsType[*toolError](err); isFailure {
		return failed.stderr
	}
	return fmt.Sprint(err)
}

func pyAddressFault(name string) string {
	return fmt.Sprintf("its dependency %s comes from an address and not from an index, so it was not fetched; vet that address by itself", name)
}

// wanted returns what the package asks for, with these extras.
func (m pyMetadata) wanted(extras string) (direct []pyRequirement) {
	for _, text := range m.requires {
		if requirement, isValid := parsePyRequirement(text); isValid && requirement.isWanted(extras) {
			// Outside a package no extra is set, so a test that has passed is replaced by one that always does.
			requirement.marker = pyExtraTest().ReplaceAllString(requirement.marker, `python_version >= "3"`)
			direct = append(direct, requirement)
		}
	}
	return direct
}

func pyRelease(name string, file pyListing, unread error) sdk.Release {
	release := releaseOf(reach.Named(sdk.EcosystemPyPI, name, file.version))
	release.Digest, release.Deprecated, release.Provenance = file.digest, cutShort(file.yanked, quotedLineSize), file.provenance
	why := "its index does not tell"
	if unread != nil && file.name == "" {
		why = "its index could not be asked: " + unread.Error()
	}
	for _, part := range [][2]string{{"digest", release.Digest}, {"published", file.published}, {"provenance", release.Provenance}} {
		if part[1] == "" {
			addUnknown(&release, part[0], why)
		}
	}
	setPublished(&release, file.published)
	return release
}

// addPyDependencies takes the wheels that were resolved, which may include the package itself, and why they are not all.
func addPyDependencies(release *sdk.Release, wheels []pyWheel, direct []pyRequirement, code map[string][]sdk.InstallScript, why string) {
	for _, wheel := range wheels {
		if wheel.name != release.Name || release.Ecosystem != sdk.EcosystemPyPI {
			next := dependencyOf(sdk.EcosystemPyPI, wheel.name, wheel.version)
			next.Direct = slices.ContainsFunc(direct, func(r pyRequirement) bool { return r.name == wheel.name })
			next.InstallScripts = code[wheel.name]
			release.Dependencies = append(release.Dependencies, next)
			delete(code, wheel.name)
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(code)) {
		release.InstallScripts = append(release.InstallScripts, code[owner]...)
	}
	for _, requirement := range direct {
		if requirement.address != "" {
			ecosystem := map[bool]string{true: sdk.EcosystemGit, false: sdk.EcosystemURL}[strings.HasPrefix(requirement.address, "git+")]
			release.Dependencies = append(release.Dependencies,
				sdk.Dependency{Ecosystem: ecosystem, Name: requirement.name, PURL: "pkg:generic/" + requirement.name, Direct: true})
			why = cmp.Or(why, pyAddressFault(requirement.name))
		}
	}
	if why != "" {
		addUnknown(release, "dependencies", why)
		addUnknown(release, "install_scripts", why)
	}
}

// tellPyVersions leaves the versions where the reader of source looks for them, as a framework's definitions change with its version.
func tellPyVersions(folder string, python pyInterpreter, wheels []pyWheel) {
	lines := []string{python.Version}
	for _, wheel := range wheels {
		lines = append(lines, wheel.name+"=="+wheel.version)
	}
	_ = os.WriteFile(filepath.Join(folder, "requirements.txt"), []byte(strings.Join(lines, "\n")), 0o644) // the reader can do without
}

// pyDeclared reads the tools from the source, with paths from the package's folder.
func pyDeclared(folder, name string) *engine.Source { return declaredIn(folder, ".", name) }

// declaredIn reads a manifest, or Python source, and names its files from the folder.
func declaredIn(folder, below, name string) *engine.Source {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil
	}
	declared, err := source.Read(filepath.Join(folder, below), folder)
	if err != nil {
		return nil
	}
	relative := func(text string) string { return strings.ReplaceAll(text, folder+string(filepath.Separator), "") }
	move := func(file *string) { *file = filepath.ToSlash(relative(*file)) }
	code, files := declared.Code, map[string]string{}
	for file, text := range code.Files {
		move(&file)
		files[file] = text
	}
	for _, origins := range code.Origins {
		for i := range origins {
			move(&origins[i].File)
		}
	}
	for i := range code.Gaps {
		move(&code.Gaps[i].File)
	}
	for pointer, place := range code.Places {
		move(&place.File)
		code.Places[pointer] = place
	}
	for i := range declared.Written {
		move(&declared.Written[i].File)
	}
	for i, warning := range declared.Warnings {
		declared.Warnings[i] = relative(warning)
	}
	move(&declared.Config.File)
	if code.Files = files; name != "" {
		declared.Name, declared.Config.Names = name, []string{name}
	}
	return &declared
}
