package reach

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	npmRegistry  = "registry.npmjs.org"
	pypiRegistry = "pypi.org"
	dockerHub    = "docker.io"
	goProxy      = "proxy.golang.org"
	nugetGallery = "api.nuget.org"
)

var (
	exactVersion       = lazyregexp.New(`^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$`)
	exactPythonVersion = lazyregexp.New(`^v?\d[\w.+]*$`)
	sourcePath         = lazyregexp.New(`^[\w.~@+%/-]*$`)
	revision           = lazyregexp.New(`^[\w.+/:^~-]*$`)
)

func (s scope) addPackage(c call, spec string, p sdk.Package) {
	if p.PURL == "" {
		p.PURL = purl(p, p.Name)
	}
	s.addRegistry(p.Registry)
	if (!strings.Contains(spec, p.Name) || !strings.Contains(p.PURL, p.Version)) && p.Ecosystem != sdk.EcosystemGit &&
		p.Ecosystem != sdk.EcosystemURL && s.holdsSecret(spec) || s.seen[p] {
		return
	}
	s.seen[p] = true
	s.Packages = append(s.Packages, p)
	s.Requests = append(s.Requests, Request{Launcher: c.name, Spec: spec, Options: c.written, IsElsewhere: s.place != ""})
}

func (s scope) addRegistry(host string) {
	if host != "" {
		s.addOnce(&s.Registries, host)
		s.addOnce(&s.Hosts, host)
	}
}

// registry returns the host of a registry's address. One that is a folder is local code.
func (s scope) registry(address string) string {
	if localSpec().MatchString(address) {
		s.localPackage(address)
		return ""
	}
	host := s.address(address)
	s.addRegistry(host)
	return host
}

func (s scope) localPackage(spec string) {
	if rest, isURL := strings.CutPrefix(spec, "file:"); isURL {
		if spec = rest; strings.HasPrefix(rest, "///") {
			spec = rest[2:]
		}
		if strings.Contains(spec, "%") {
			s.Doubt("the path of a local package has escapes")
		}
	}
	s.script(spec)
}

// addSource notes a repository or a download, without its login and its query.
func (s scope) addSource(c call, spec, ecosystem, address, version string) {
	host := s.address(address)
	_, rest, _ := strings.Cut(address, "://")
	_, name, _ := strings.Cut(rest[:strings.IndexAny(rest+"?", "?#")], "/")
	if host == "" || !sourcePath().MatchString(name) || !revision().MatchString(version) || strings.Contains(strings.ToLower(name), "%2e") {
		s.Doubt("the address of a package of %s cannot be read", c.name)
		return
	}
	if strings.Contains(rest, "?") {
		s.Doubt("the address of a package of %s has a query, which may choose another file", c.name)
	}
	if name = path.Clean("/" + name); ecosystem == sdk.EcosystemGit {
		name = strings.TrimSuffix(name, ".git")
	}
	if ecosystem == sdk.EcosystemGit && host == "github.com" {
		if name != strings.ToLower(name) && s.holdsSecret(name) {
			return
		}
		name = strings.ToLower(name)
	}
	s.addPackage(c, spec, sdk.Package{Ecosystem: ecosystem, Name: host + name, Version: version, Registry: host})
}

// Named returns a package of the usual registry under its one spelling, with its package URL.
func Named(ecosystem, name, version string) sdk.Package {
	p := sdk.Package{Ecosystem: ecosystem, Name: name, Version: version}
	if ecosystem == sdk.EcosystemPyPI {
		lower := strings.ToLower(name)
		p.Name, name = separators().ReplaceAllString(lower, "-"), strings.ReplaceAll(lower, "_", "-") // dots stay in a purl
	}
	p.PURL = purl(p, name)
	return p
}

// OfNPM reads a spec as npx would with no settings. It is false for one that is local or cannot be read.
func OfNPM(spec string) (sdk.Package, bool) {
	s := scope{Facts: &Facts{seen: map[any]bool{}}, entry: &Entry{}, env: map[string]string{}}
	if s.npmPackage(call{name: "npx"}, spec, npmRegistries{"": {address: "https://" + npmRegistry}}); len(s.Packages) != 1 {
		return sdk.Package{}, false
	}
	return s.Packages[0], true
}

// purl writes a package URL. name differs from the package's own where the specification spells it otherwise.
func purl(p sdk.Package, name string) string {
	kind, version, qualifiers := p.Ecosystem, p.Version, url.Values{}
	isExact := exactVersion().MatchString(version)
	switch p.Ecosystem {
	case sdk.EcosystemPyPI:
		isExact = exactPythonVersion().MatchString(version)
	case sdk.EcosystemOCI:
		tag, digest, _ := strings.Cut(version, "@")
		if strings.Contains(tag, ":") {
			tag, digest = "", tag
		}
		if qualifiers.Set("repository_url", name); tag != "" {
			qualifiers.Set("tag", tag)
		}
		name, version, isExact = path.Base(name), digest, true
	case sdk.EcosystemGit:
		if repository, isGitHub := strings.CutPrefix(name, "github.com/"); isGitHub && strings.Count(repository, "/") == 1 {
			kind, name = "github", repository
		} else {
			qualifiers.Set("vcs_url", "git+https://"+name)
			kind, name = "generic", path.Base(name)
		}
		isExact = !strings.HasPrefix(version, "semver:")
	case sdk.EcosystemURL:
		qualifiers.Set("download_url", "https://"+name)
		kind, name = "generic", path.Base(name)
	case sdk.EcosystemJSR, sdk.EcosystemSmithery: // these have no type of their own
		kind = "generic"
		qualifiers.Set("repository_url", "https://"+p.Registry)
	}
	usual := map[string]string{sdk.EcosystemNPM: npmRegistry, sdk.EcosystemPyPI: pypiRegistry,
		sdk.EcosystemNuGet: nugetGallery}[p.Ecosystem]
	if usual != "" && p.Registry != usual && p.Registry != "" {
		qualifiers.Set("repository_url", "https://"+p.Registry)
	}
	text := "pkg:" + kind + "/" + strings.ReplaceAll(url.QueryEscape(name), "%2F", "/")
	if isExact && version != "" {
		text += "@" + url.QueryEscape(version)
	}
	if len(qualifiers) > 0 {
		text += "?" + qualifiers.Encode()
	}
	return text
}

// runPackage reads the arguments of a package's own program, which may be a bridge.
func (s scope) runPackage(name string, args []string) {
	program, isRenamed := programOfPackage[name]
	if !isRenamed {
		program = name
	}
	if launchersOf(program) != nil {
		s.launch(program, args)
	} else {
		s.arguments("its package", args)
	}
}

// runProvided reads a command that is to come from one of the packages. If none has it, the launcher takes it from the PATH.
func (s scope) runProvided(words []string) {
	if len(words) > 0 && plainName().MatchString(words[0]) && s.isNamedAfterPackage(ProgramName(words[0])) {
		s.runPackage(ProgramName(words[0]), words[1:])
	} else {
		s.run(words)
	}
}

var notInWord = lazyregexp.New(`[^a-z0-9]+`)

// isNamedAfterPackage is true if a command has only words of a package's name, besides "mcp" and "server".
func (s scope) isNamedAfterPackage(command string) bool {
	return slices.ContainsFunc(s.Packages, func(p sdk.Package) bool {
		known := append(notInWord().Split(strings.ToLower(p.Name), -1), "mcp", "server")
		return programOfPackage[p.Name] == command ||
			!slices.ContainsFunc(notInWord().Split(command, -1), func(word string) bool { return !slices.Contains(known, word) })
	})
}
