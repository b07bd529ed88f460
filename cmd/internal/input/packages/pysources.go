package packages

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const mostPySources = 10

// pySource is a dependency that has no wheel. The tools, which may not build, get a wheel with only its metadata in its place.
type pySource struct {
	pyProject
	folder string
}

func (d pyDesk) standIns() string { return filepath.Join(string(d), "stand-ins") }

// resolveWithSources resolves as a tool would that is free to build, and unpacks the sources below a folder.
// It leaves out the requirements that come from no index.
func (t *pyTools) resolveWithSources(ctx context.Context, wanted []pyRequirement, into string) (wheels []pyWheel, err error) {
	if wanted = lists.Filter(wanted, func(r pyRequirement) bool { return r.address == "" }); len(wanted) == 0 {
		return nil, nil
	}
	for {
		var files []pyListing
		if wheels, err = t.resolve(ctx, t.python, wanted, true); err != nil {
			files = t.missingSource(ctx, err)
		} else {
			files = t.newerSources(ctx, wheels)
		}
		count := len(t.sources)
		for _, file := range files {
			if fault := t.addSource(ctx, file, into); fault != nil {
				return nil, fault
			}
		}
		if len(t.sources) == count {
			break
		}
	}
	for i, wheel := range wheels {
		wheels[i].source = t.sources[wheel.file]
	}
	return wheels, err
}

// missingSource finds the source of the dependency for which a tool has found no wheel.
func (t *pyTools) missingSource(ctx context.Context, err error) []pyListing {
	found := pyLacksWheel().FindStringSubmatch(allSaid(err))
	if found == nil {
		return nil
	}
	wanted, _ := parsePyRequirement(found[1] + found[2])
	all, _ := t.listings(ctx, wanted.name) // without them, the tool's own words say what is wrong
	return pySourceAmong(newestPyFiles(all, wanted.specifier))
}

// pySourceAmong returns the source among the files of a version, unless one of them is a wheel for every system.
func pySourceAmong(files []pyListing) []pyListing {
	sources := lists.Filter(files, func(file pyListing) bool { return !file.isWheel() })
	if slices.ContainsFunc(files, func(file pyListing) bool { return strings.HasSuffix(file.name, "py3-none-any.whl") }) {
		return nil
	}
	return sources[:min(1, len(sources))]
}

// newerSources finds the versions that the tool has passed over because they have no wheel at all. The user's would build them.
func (t *pyTools) newerSources(ctx context.Context, wheels []pyWheel) []pyListing {
	if t.holdsBack {
		return nil
	}
	found := make([][]pyListing, len(wheels))
	var group errgroup.Group
	group.SetLimit(8)
	for i, wheel := range wheels {
		group.Go(func() error {
			if wheel.name == t.root {
				return nil
			}
			all, _ := t.listings(ctx, wheel.name)
			hasWheel := map[string]bool{}
			for _, file := range all {
				hasWheel[file.version] = hasWheel[file.version] || file.isWheel()
			}
			found[i] = pySourceAmong(newestPyFiles(lists.Filter(all, func(file pyListing) bool {
				return !hasWheel[file.version] && pyAllows(file.python, t.python.Version) && isPyFinal(file.version)
			}), ">"+wheel.version))
			return nil
		})
	}
	_ = group.Wait()
	return slices.Concat(found...)
}

func isPyFinal(text string) bool {
	version, isValid := parsePyVersion(text)
	return isValid && !version.isPrerelease()
}

func (t *pyTools) addSource(ctx context.Context, file pyListing, into string) error {
	name, _ := pyFileParts(file.name)
	stem := strings.ReplaceAll(name, "-", "_") + "-" + file.version
	standIn := stem + "-py3-none-any.whl"
	if t.sources[standIn] != nil {
		return nil
	} else if len(t.sources) == mostPySources {
		return fmt.Errorf("more than %d of them have no wheel, among them %s; %s", mostPySources, name, buildItYourself)
	}
	root, err := t.fetchSource(ctx, file, name, "", filepath.Join(into, "sources", stem))
	if err != nil {
		return fmt.Errorf("%s: %w; %s", name, err, buildItYourself)
	}
	source := &pySource{readPyProject(pyFiles(root.folder), ""), root.folder}
	source.name, source.version, t.sources[standIn] = name, file.version, source
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", name, file.version)
	for _, requirement := range source.wanted("") {
		if requirement.address != "" {
			return fmt.Errorf("URL dependency: %s", requirement.name)
		}
		metadata += "Requires-Dist: " + requirement.String() + "\n"
	}
	var buffer bytes.Buffer
	archive, info := zip.NewWriter(&buffer), stem+".dist-info/"
	for _, entry := range [][2]string{
		{"METADATA", metadata}, {"WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"},
		{"RECORD", info + "METADATA,,\n" + info + "WHEEL,,\n" + info + "RECORD,,\n"},
	} {
		content, _ := archive.Create(info + entry[0]) // writing to memory cannot fail
		_, _ = content.Write([]byte(entry[1]))
	}
	return errors.Join(archive.Close(), os.MkdirAll(t.standIns(), 0o700),
		os.WriteFile(filepath.Join(t.standIns(), standIn), buffer.Bytes(), 0o600))
}

const buildItYourself = "build a wheel where that is safe, and name its folder in UV_FIND_LINKS or PIP_FIND_LINKS"

// fetchSource downloads a source distribution itself, since both tools would run its code.
func (t *pyTools) fetchSource(ctx context.Context, file pyListing, name, digest, folder string) (root pyRoot, err error) {
	archive, listed := filepath.Join(string(t.pyDesk), "source"), file.digest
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

// addBuilds installs what each source needs for its build, and leaves the build to the sandbox.
func (t *pyTools) addBuilds(ctx context.Context, fetched *Fetched, env pyEnvironment, wheels []pyWheel) error {
	for i, wheel := range wheels {
		source := wheel.source
		if source == nil {
			continue
		}
		name := cmp.Or(source.name, "the project")
		builder := newPyEnvironment(t.python, filepath.Join(filepath.Dir(env.folder), "builders", fmt.Sprint(i)))
		wanted := lists.Filter(pyMetadata{requires: source.buildRequires}.wanted(""), func(r pyRequirement) bool { return r.address == "" })
		var needed []pyWheel
		var err error
		if len(wanted) > 0 {
			needed, err = t.resolve(ctx, t.python, wanted, true)
		}
		if err == nil {
			err = t.fill(ctx, builder, needed, nil)
		}
		if err != nil {
			return fmt.Errorf("%s has no wheel, and cannot be built, as %s", name, explainPyFailure(err))
		}
		build := builder.step("build of "+name, slices.Concat([]string{"-c", pyBuild, env.site, source.backend}, source.backendPath)...)
		build.Dir, build.Env["SETUPTOOLS_SCM_PRETEND_VERSION"] = source.folder, source.knownVersion()
		fetched.Prepare = append(fetched.Prepare, build)
	}
	return nil
}

func (p pyProject) buildScripts() []sdk.InstallScript {
	return []sdk.InstallScript{{Kind: "build", Command: cutShort(p.backend, quotedLineSize)}}
}
