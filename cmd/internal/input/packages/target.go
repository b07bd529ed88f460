package packages

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	// npm takes a version that starts with a dot for a folder, and a name or version with the ending of an archive for a file.
	npmSpec     = lazyregexp.New(`^((?:@\w[\w.~-]*/)?\w[\w.~-]*)(?:@([\w^~*<>=][\w.^~*<>=|+ -]*))?$`)
	archiveName = lazyregexp.New(`(?i)\.(?:tgz|tar|tar.gz|whl|zip|tar\.bz2|tar\.xz|tbz|txz|tlz|egg)$`)
	pypiSpec    = lazyregexp.New(`^([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)(?:\[(\w[\w.,-]*)\])?` +
		`(?:(?:==|@)(\w[\w.+!]*)|((?:,?(?:[=!~<>]=|[<>])\w[\w.*+!]*)+))?$`)
	gitRef = lazyregexp.New(`^(?:\w[\w.+/-]*)?$`)
)

// ParseTarget reads npm:NAME, pypi:NAME, git+URL, or the path or URL of a bundle. Words after it are its arguments.
// Any other text is no package. An error quotes nothing of the text, which may hold a secret.
func ParseTarget(text string) (target Target, isPackage bool, err error) {
	text = strings.TrimSpace(text)
	hasScheme := strings.HasPrefix(text, "npm:") || strings.HasPrefix(text, "pypi:") || strings.HasPrefix(text, "git+")
	if !hasScheme && isBundle(text) && isFile(text) { // its path may have spaces and quotes
		return Target{Ecosystem: sdk.EcosystemBundle, Name: text}, true, nil
	}
	words, err := launch.Split(text)
	switch {
	case err != nil && hasScheme:
		return Target{}, true, err
	case err != nil || !hasScheme && !isBundle(words[0]):
		return Target{}, false, nil //nolint:nilerr // the reader of command lines reports it
	}
	if spec, isNPM := strings.CutPrefix(words[0], "npm:"); isNPM {
		target, err = npmTarget(spec)
	} else if spec, isPyPI := strings.CutPrefix(words[0], "pypi:"); isPyPI {
		target, err = pypiTarget(spec)
	} else if address, isGit := strings.CutPrefix(words[0], "git+"); isGit {
		target, err = gitTarget(address)
	} else {
		target, err = bundleTarget(words[0])
	}
	if err != nil {
		return Target{}, true, err
	}
	if len(words) > 1 {
		target.Args = words[1:]
	}
	return target, true, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isAddress(text string) bool { return strings.Contains(text, "://") }

func isBundle(text string) bool {
	if isAddress(text) {
		text = text[:strings.IndexAny(text+"?", "?#")]
		if strings.Count(text, "/") < 3 {
			return false
		}
	}
	return slices.Contains([]string{".mcpb", ".dxt"}, strings.ToLower(path.Ext(text)))
}

func npmTarget(spec string) (Target, error) {
	groups := npmSpec().FindStringSubmatch(spec)
	if groups == nil || isNPMArchive(groups[1]) && groups[1][0] != '@' || isNPMArchive(groups[2]) {
		return Target{}, errors.New("npm: takes a package of a registry, as in npm:NAME, npm:NAME@1.2.3 or npm:@SCOPE/NAME@latest; " +
			"name a repository as git+URL")
	}
	return Target{Ecosystem: sdk.EcosystemNPM, Name: groups[1], Version: groups[2]}, nil
}

func isNPMArchive(name string) bool {
	ending := strings.ToLower(archiveName().FindString(name))
	return ending == ".tgz" || strings.HasPrefix(ending, ".tar")
}

func pypiTarget(spec string) (Target, error) {
	groups := pypiSpec().FindStringSubmatch(spec)
	if groups == nil || archiveName().MatchString(spec) || archiveName().MatchString(groups[1]) {
		return Target{}, errors.New("pypi: takes a package of an index, as in pypi:NAME, pypi:NAME==1.2.3 or pypi:NAME[EXTRA]; " +
			"name a repository as git+URL")
	}
	target := Target{Ecosystem: sdk.EcosystemPyPI, Name: groups[1], Extras: groups[2], Version: cmp.Or(groups[3], groups[4])}
	if target.Version == "latest" {
		target.Version = ""
	}
	return target, nil
}

// gitTarget takes the ref after "#" as npm does, or after "@" as pip does.
func gitTarget(text string) (Target, error) {
	text, fragment, _ := strings.Cut(text, "#")
	target := Target{Ecosystem: sdk.EcosystemGit, Name: text}
	address, err := url.Parse(text)
	switch {
	case err != nil || !slices.Contains([]string{"https", "ssh", "file"}, address.Scheme) ||
		!strings.HasPrefix(text, address.Scheme+"://") ||
		(address.Hostname() == "") != (address.Scheme == "file") || strings.Trim(address.Path, "/") == "" ||
		strings.HasPrefix(address.Host, "-") || strings.HasPrefix(address.User.Username(), "-") ||
		strings.ContainsFunc(address.Path, unicode.IsControl) || strings.Contains(text, "?"):
		return Target{}, errors.New("git+ takes the URL of a repository, as in git+https://HOST/PATH, git+ssh://git@HOST/PATH or " +
			"git+file:///PATH; percent-encode any / ? or # in its login")
	case strings.Contains(strings.ReplaceAll(address.EscapedPath(), "/@", "/"), "@"):
		at := strings.LastIndexByte(text, '@')
		target.Name, target.Version = text[:at], text[at+1:]
	}
	for part := range strings.SplitSeq(fragment, "&") {
		if below, isBelow := strings.CutPrefix(part, "subdirectory="); isBelow {
			target.Subdirectory = path.Clean(below)
		} else if part != "" && !strings.HasPrefix(part, "egg=") {
			if target.Version != "" {
				return Target{}, errors.New("the repository is given two refs; name one, as in git+URL#REF")
			}
			target.Version = part
		}
	}
	switch {
	case !gitRef().MatchString(target.Version):
		return Target{}, errors.New("the ref of a repository is a branch, a tag or a full commit id, as in git+URL#v1.2.3")
	case target.Subdirectory != "" && (!filepath.IsLocal(target.Subdirectory) || strings.Contains(target.Subdirectory, `\`)):
		return Target{}, errors.New("subdirectory= takes a folder within the repository, as in git+URL#subdirectory=src/server")
	case target.Subdirectory == ".":
		target.Subdirectory = ""
	}
	return target, nil
}

func bundleTarget(text string) (Target, error) {
	if isAddress(text) {
		address, err := url.Parse(text)
		if err != nil || address.Hostname() == "" ||
			address.Scheme != "https" && (address.Scheme != "http" || !redirect.IsLoopback(address.Hostname())) {
			return Target{}, errors.New("a bundle is named by its path or by an https URL; download it, and name the file")
		}
	}
	return Target{Ecosystem: sdk.EcosystemBundle, Name: text}, nil
}

// Package returns what a config's entry for the target would have, with the registry that the user's settings choose.
// It holds no login and no query.
func (t Target) Package() sdk.Package {
	home, _ := os.UserHomeDir()
	entry := reach.Entry{Home: home, ReadsConfigs: true, Ambient: reach.Inherited(os.Environ())}
	switch t.Ecosystem {
	case sdk.EcosystemNPM:
		entry.Command, entry.Args = "npx", []string{"-y", t.Name}
	case sdk.EcosystemPyPI:
		entry.Command, entry.Args = "uvx", []string{t.Name}
	default:
		return t.origin(t.Version)
	}
	named := reach.Named(t.Ecosystem, t.Name, t.Version)
	if t.Version != "" {
		entry.Args[len(entry.Args)-1] += t.operator() + t.Version
	}
	if found := reach.Of(entry).Packages; len(found) > 0 && found[0].Name == named.Name {
		if found[0].RegistrySetBy == sdk.SetByEntry { // a target has no entry, so that was a variable of the user's own
			found[0].RegistrySetBy = sdk.SetByUser
		}
		return found[0]
	}
	return named
}

// operator stands between a package's name and its version.
func (t Target) operator() string {
	switch {
	case t.Ecosystem == sdk.EcosystemNPM:
		return "@"
	case strings.IndexAny(t.Version, "=!~<>") == 0:
		return ""
	}
	return "=="
}

// origin names a repository or a bundle by its host and path, or by its path alone if it is on this machine.
func (t Target) origin(version string) sdk.Package {
	host, name := "", filepath.ToSlash(t.Name)
	if address, err := url.Parse(t.Name); isAddress(t.Name) && err == nil {
		host, name = strings.ToLower(address.Hostname()), path.Clean("/"+address.Path)
	}
	ecosystem := sdk.EcosystemURL
	if t.Ecosystem == sdk.EcosystemGit {
		ecosystem, name = sdk.EcosystemGit, path.Join(strings.TrimSuffix(name, ".git"), t.Subdirectory)
		if host == "github.com" {
			name = strings.ToLower(name)
		}
	}
	p := reach.Named(ecosystem, host+name, version)
	if p.Registry = host; host == "" {
		p.PURL = "pkg:generic/" + url.PathEscape(path.Base(name))
	}
	return p
}

// ServerName is what the server is called in a report.
func (t Target) ServerName() string {
	switch t.Ecosystem {
	case sdk.EcosystemNPM, sdk.EcosystemPyPI:
		return t.Name
	case sdk.EcosystemBundle:
		name := path.Base(t.origin("").Name)
		if isBundle(name) {
			return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
		}
		return name
	}
	return path.Base(t.origin("").Name)
}

// String names the target without its arguments, its login or its query.
func (t Target) String() string {
	text, separator := t.Ecosystem+":"+t.Name, t.operator()
	switch t.Ecosystem {
	case sdk.EcosystemBundle:
		return t.origin("").Name
	case sdk.EcosystemGit:
		scheme, _, _ := strings.Cut(t.Name, "://")
		text, separator = "git+"+scheme+"://"+t.origin("").Name, "#"
	}
	if t.Version == "" {
		return text
	}
	return text + separator + t.Version
}
