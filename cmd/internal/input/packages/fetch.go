package packages

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Fetch puts a package and its dependencies into an empty folder, which the caller removes, even after an error.
// An error does not name the target.
func Fetch(ctx context.Context, target Target, into string) (fetched *Fetched, err error) {
	if into, err = realFolder(into); err != nil {
		return nil, err
	}
	switch target.Ecosystem {
	case sdk.EcosystemNPM:
		fetched, err = fetchNPM(ctx, target, into)
	case sdk.EcosystemPyPI:
		fetched, err = fetchPyPI(ctx, target, into)
	case sdk.EcosystemGit:
		fetched, err = fetchGit(ctx, target, into)
	case sdk.EcosystemBundle:
		fetched, err = fetchBundle(ctx, target, into)
	default:
		err = fmt.Errorf("packages of the kind %q cannot be fetched; "+
			"start the server yourself, and name its command or URL", target.Ecosystem)
	}
	if err != nil {
		return nil, err
	}
	for _, variable := range target.Variables {
		fetched.Variables = slices.DeleteFunc(fetched.Variables, func(other Variable) bool { return other.Name == variable.Name })
		fetched.Variables = append(fetched.Variables, variable)
	}
	if fetched.CannotStart != "" {
		fetched.Prepare, fetched.Start = nil, Step{}
	}
	tidy(&fetched.Release)
	return fetched, nil
}

// Describe gives the facts of a config's package, from the registry that the user's own settings choose. It leaves nothing installed.
func Describe(ctx context.Context, asked sdk.Package) (release sdk.Release, err error) {
	scratch, err := os.MkdirTemp("", "mcp-checkup-describe")
	if err != nil {
		return release, fmt.Errorf("%w; check the folder for temporary files", err)
	}
	defer os.RemoveAll(scratch)
	if scratch, err = realFolder(scratch); err != nil {
		return release, err
	}
	switch asked.Ecosystem {
	case sdk.EcosystemNPM:
		release, err = describeNPM(ctx, asked, scratch)
	case sdk.EcosystemPyPI:
		release, err = describePyPI(ctx, asked)
	default:
		err = fmt.Errorf("packages of the kind %q are not looked up", asked.Ecosystem)
	}
	tidy(&release)
	return release, err
}

// realFolder makes a folder if need be, and returns the path under which a sandbox and a child process see it.
func realFolder(folder string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

// tidy sorts the dependencies, merges duplicates, and replaces nil lists with empty ones.
func tidy(release *sdk.Release) {
	for _, unknown := range release.Unknown {
		if unknown.Part == "dependencies" { // one that was not seen may have any script
			addUnknown(release, "install_scripts", unknown.Why)
		}
	}
	identity := func(a, b sdk.Dependency) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Ecosystem, b.Ecosystem))
	}
	slices.SortStableFunc(release.Dependencies, identity)
	joined := []sdk.Dependency{}
	for _, next := range release.Dependencies {
		if len(joined) == 0 || identity(joined[len(joined)-1], next) != 0 {
			joined = append(joined, next)
			continue
		}
		last := &joined[len(joined)-1]
		last.Direct = last.Direct || next.Direct
		for _, script := range next.InstallScripts {
			if !slices.Contains(last.InstallScripts, script) {
				last.InstallScripts = append(last.InstallScripts, script)
			}
		}
	}
	release.Dependencies = joined
	release.InstallScripts = append([]sdk.InstallScript{}, release.InstallScripts...)
	release.Advisories = append([]sdk.Advisory{}, release.Advisories...)
	release.Unknown = append([]sdk.Unknown{}, release.Unknown...)
}

func releaseOf(p sdk.Package) sdk.Release {
	return sdk.Release{Ecosystem: p.Ecosystem, Name: p.Name, Version: p.Version, PURL: p.PURL}
}

func dependencyOf(ecosystem, name, version string) sdk.Dependency {
	p := reach.Named(ecosystem, name, version)
	return sdk.Dependency{Ecosystem: ecosystem, Name: p.Name, Version: version, PURL: p.PURL}
}

// addUnknown keeps the first reason for a part.
func addUnknown(release *sdk.Release, part, why string) {
	if !slices.ContainsFunc(release.Unknown, func(other sdk.Unknown) bool { return other.Part == part }) {
		release.Unknown = append(release.Unknown, sdk.Unknown{Part: part, Why: why})
	}
}

// setPublished takes a time in RFC 3339, and any other text for an unknown one.
func setPublished(release *sdk.Release, text string) {
	published, err := time.Parse(time.RFC3339, text)
	if err != nil {
		addUnknown(release, "published", "its registry does not say when it was published")
		return
	}
	days := max(0, int(time.Since(published)/(24*time.Hour)))
	release.Published, release.AgeDays = published.UTC().Format(time.RFC3339), &days
}

// chooseProgram picks one of a package's programs, and returns the arguments that are left for it. The user's choice comes first,
// as Program or as the first argument, then the usual one, which may be "", then the only one that says "mcp".
func chooseProgram(target Target, programs []string, usual string) (program string, args []string, whyNot string) {
	programs = slices.Sorted(slices.Values(programs))
	listed := inert.Line(cutShort(strings.Join(programs, ", "), quotedLineSize))
	ofMCP := slices.DeleteFunc(slices.Clone(programs), func(name string) bool { return !strings.Contains(strings.ToLower(name), "mcp") })
	switch {
	case len(programs) == 0:
		return "", nil, "it has no program to start; if it is a library, name the package that has the server"
	case slices.Contains(programs, target.Program):
		return target.Program, target.Args, ""
	case target.Program != "":
		return "", nil, fmt.Sprintf("it has no program %q; choose one of %s", target.Program, listed)
	case len(programs) == 1:
		return programs[0], target.Args, ""
	case len(target.Args) > 0 && slices.Contains(programs, target.Args[0]):
		return target.Args[0], target.Args[1:], ""
	case slices.Contains(programs, usual):
		return usual, target.Args, ""
	case len(ofMCP) == 1:
		return ofMCP[0], target.Args, ""
	}
	return "", nil, fmt.Sprintf("it has several programs (%s); put the server's after the target, in the same quoted argument", listed)
}
