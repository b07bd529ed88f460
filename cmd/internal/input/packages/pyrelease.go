package packages

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// otherPyDigests returns the digests of the files that another system may get in the place of this one.
func otherPyDigests(all []pyListing, file pyListing) (digests []string) {
	for _, other := range all {
		if other.version == file.version && other.digest != "" && other.digest != file.digest && (other.yanked == "" || file.yanked != "") {
			digests = append(digests, other.digest)
		}
	}
	slices.Sort(digests)
	return slices.Compact(digests)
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

// addPyDependencies adds the resolved wheels, which may include the package itself, to a release.
// It also records why the list is incomplete, if it is.
func addPyDependencies(release *sdk.Release, wheels []pyWheel, direct []pyRequirement, code map[string][]sdk.InstallScript, why string) {
	for _, wheel := range wheels {
		if wheel.name != release.Name || release.Ecosystem != sdk.EcosystemPyPI {
			next := dependencyOf(sdk.EcosystemPyPI, wheel.name, wheel.version)
			next.Direct = slices.ContainsFunc(direct, func(r pyRequirement) bool { return r.name == wheel.name })
			if next.InstallScripts = code[wheel.name]; wheel.source != nil {
				next.InstallScripts = append(next.InstallScripts, wheel.source.buildScripts()...)
				if why == "" && wheel.source.doubt != "" {
					why = wheel.name + ": " + wheel.source.doubt
				}
			}
			release.Dependencies = append(release.Dependencies, next)
			delete(code, wheel.name)
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(code)) {
		for _, script := range code[owner] {
			if !slices.Contains(release.InstallScripts, script) {
				release.InstallScripts = append(release.InstallScripts, script)
			}
		}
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

// tellPyVersions writes the resolved versions where the reader of source looks for them, because a
// framework's definitions depend on its version.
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
