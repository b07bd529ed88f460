package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These find the cause in what uv or pip says.
var (
	pyLacksWheel = lazyregexp.New(`([A-Za-z0-9][\w.-]*(?:[=<>~!][\w.*+!=<>~,]*)?) ha(?:s|ve) no (?:usable wheels|wheels with a matching)|` +
		`No matching distribution found for ([A-Za-z0-9][\w.-]*(?:\[.*?\])?(?:[=<>~!][\w.*+!=<>~,]*)?)`)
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

	files, env := pyFiles(root.folder), newPyEnvironment(tools.python, filepath.Join(into, "env"))
	own, code := files.installed(wanted.name), files.startupCode()
	wheels, direct, err := tools.resolveRoot(ctx, root, wanted, into)
	if err == nil {
		err = tools.fill(ctx, env, wheels, own.scripts)
	}
	if err != nil {
		fetched.CannotStart = explainPyFailure(err)
	} else {
		// In the environment, a package can make its code look like another's. It cannot do that in the folder where it lies alone.
		alone := slices.Concat(slices.Collect(maps.Values(code))...)
		code = pyFiles(env.site).startupCode()
		code[wanted.name] = append(code[wanted.name], alone...)
	}
	addPyDependencies(&fetched.Release, wheels, direct, code, fetched.CannotStart)
	tellPyVersions(root.folder, tools.python, wheels)
	fetched.Declared, fetched.Runtime = pyDeclared(root.folder, wanted.name), tools.python.runtime()
	if err == nil {
		fetched.Start, fetched.CannotStart = env.start(target, wanted.name, own.scripts, files, ".")
	}
	if fetched.CannotStart == "" {
		if err := tools.addBuilds(ctx, fetched, env, wheels); err != nil {
			fetched.CannotStart = err.Error()
		}
	}
	return fetched, ctx.Err()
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
	var direct []pyRequirement
	why := ""
	if root.wheel.name != "" {
		wheels, direct, err = tools.resolveRoot(ctx, root, wanted, string(tools.pyDesk))
	} else {
		project := readPyProject(pyFiles(root.folder), wanted.extras)
		root.release.InstallScripts, direct, why = project.buildScripts(), project.wanted(wanted.extras), project.doubt
		wheels, err = tools.resolveWithSources(ctx, direct, string(tools.pyDesk))
	}
	if err != nil {
		why = explainPyFailure(err)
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
	isExact := isPyExact(wanted.specifier)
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
		switch sources := pySourceAmong(newest); {
		case len(sources) > 0:
			root, err = t.fetchSource(ctx, sources[0], wanted.name, digest, folder)
			root.release.OtherDigests = otherPyDigests(all, sources[0])
			return root, err
		case unread == nil && len(all) == 0:
			return root, fmt.Errorf("your Python index has no package %s; "+
				"check the name, or set UV_DEFAULT_INDEX or PIP_INDEX_URL", wanted.name)
		case unread == nil && newestPyFiles(all, wanted.specifier) == nil:
			newest = append(newestPyFiles(all, ""), all[len(all)-1])
			return root, fmt.Errorf("your Python index has no version %s of %s; name one that it has, such as %s",
				strings.TrimPrefix(wanted.specifier, "=="), wanted.name, newest[0].version)
		}
		return root, err
	}
	if digest != "" && wheel.digest != digest {
		return root, fmt.Errorf("its wheel hashes to %s, but was announced as %s; %s",
			cmp.Or(wheel.digest, "nothing known"), digest, notToTrust)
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
	root = pyRoot{pyRelease(wanted.name, file, unread), wheel, folder}
	root.release.OtherDigests = otherPyDigests(all, file)
	// Where the tool has chosen, it has passed over each version that needs a build or another Python.
	if listed := newestPyFiles(all, wanted.specifier); !isExact && unread != nil {
		addUnknown(&root.release, "version", "a newer one may exist, as its index could not be asked: "+unread.Error())
	} else if !isExact && newest == nil && listed != nil && !pyAllows("=="+listed[0].version, wheel.version) {
		addUnknown(&root.release, "version", fmt.Sprintf("your installer passed over the newest, %.40s; name that version to vet it",
			listed[0].version))
	}
	return root, t.usePython(ctx, pyFiles(folder).installed(wanted.name).python)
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
func (t *pyTools) resolveRoot(ctx context.Context, root pyRoot, wanted pyRequirement, into string) ([]pyWheel, []pyRequirement, error) {
	direct := pyFiles(root.folder).installed(wanted.name).wanted(wanted.extras)
	t.root, wanted.specifier = wanted.name, "=="+root.wheel.version
	wheels, err := t.resolveWithSources(ctx, []pyRequirement{wanted}, into)
	if err != nil {
		return nil, direct, err
	}
	isRoot := func(wheel pyWheel) bool { return wheel.file == root.wheel.file && wheel.digest == root.wheel.digest }
	if !slices.ContainsFunc(wheels, isRoot) {
		return nil, direct, errors.New("the index gave two different wheels for one version")
	}
	// The tool has not refused those with an address, so they are for other systems.
	return wheels, lists.Filter(direct, func(r pyRequirement) bool { return r.address == "" }), nil
}

// explainPyFailure says why the dependencies cannot be installed, and how to go on.
func explainPyFailure(err error) string {
	if found := pyByAddress().FindStringSubmatch(allSaid(err)); found != nil {
		return pyAddressFault(found[1] + found[2])
	}
	if found := pyLacksWheel().FindStringSubmatch(allSaid(err)); found != nil {
		return fmt.Sprintf("no wheel of its dependency %s fits this system, and no source of it was found; "+
			"check that your index has it, or %s",
			found[1]+found[2], buildItYourself)
	}
	return "its dependencies cannot be installed: " + err.Error()
}

// allSaid returns a tool's whole output, of which the error's text has only a part.
func allSaid(err error) string {
	if failed, isFailure := errors.AsType[*toolError](err); isFailure {
		return failed.stderr
	}
	return fmt.Sprint(err)
}

func pyAddressFault(name string) string {
	return fmt.Sprintf("its dependency %s comes from an address and not from an index, so it was not fetched; vet that address by itself",
		name)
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
