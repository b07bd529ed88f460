// Package installed finds the versions of a package that its runner has on this machine.
package installed

import (
	"cmp"
	"crypto/sha512"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/confined"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// Versions returns each version that the server's runner may have started, sorted. The variables are those that the server gets.
func Versions(server *discover.Server, machine discover.Machine, variables map[string]string) (versions []string) {
	if server.Launch.Sandbox != nil { // it runs from our cache, and not from its runner's
		return confined.Versions(server)
	}
	places := runnerPlaces{server, machine, variables}
	switch request, _ := server.Request(); request.Runner {
	case "npx", "npm exec", "npm x":
		versions = places.npmVersions(request)
	case "pnpx", "pnpm dlx":
		versions = places.inCache("pnpm", "pnpm-cache", "dlx/*/pkg", request.Name, nodeVersion)
	case "pipx run":
		versions = places.inCache("pipx", "pipx/pipx/Cache", "*", request.Name, pythonVersions)
	case "uvx", "uv tool run":
		versions = places.uvVersions(request)
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

// runnerPlaces finds what a runner has installed for a server. Each method returns every version that it may have started.
type runnerPlaces struct {
	server  *discover.Server
	machine discover.Machine
	// variables are the server's, which lack most of the user's.
	variables map[string]string
}

func (p runnerPlaces) env(name string) string { return p.variables[name] }

// folder returns the first of these settings that is set, or else the default for this system.
func (p runnerPlaces) folder(settings []string, windows, other string) string {
	if p.machine.OS == "windows" {
		other = windows
	}
	folder := cmp.Or(append(settings, other)...)
	if rest, ok := strings.CutPrefix(folder, "~/"); ok {
		return filepath.Join(p.machine.Home, rest)
	}
	if !filepath.IsAbs(folder) {
		return filepath.Join(p.server.Launch.Dir, folder)
	}
	return folder
}

var npmrcCache = lazyregexp.New(`(?m)^\s*cache\s*=\s*"?([^"\r\n]*[^"\s])`)

func (p runnerPlaces) npmVersions(request discover.Request) (versions []string) {
	add := func(folder string) { versions = append(versions, nodeVersion(folder, request.Name)...) }
	settings := append(request.Values("--cache"), p.env("npm_config_cache"), p.env("NPM_CONFIG_CACHE"))
	for _, folder := range []string{p.server.Launch.Dir, p.machine.Home} {
		if match := npmrcCache().FindSubmatch(ReadRegular(filepath.Join(folder, ".npmrc"))); match != nil {
			settings = append(settings, string(match[1]))
		}
	}
	// npx names a folder after the specs that it was asked for.
	specs := request.Values("-p", "--package")
	if slices.Sort(specs); specs == nil {
		specs = []string{request.Spec}
	}
	cache := p.folder(settings, filepath.Join(p.env("LOCALAPPDATA"), "npm-cache"), "~/.npm")
	add(filepath.Join(cache, "_npx", fmt.Sprintf("%.8x", sha512.Sum512([]byte(strings.Join(specs, "\n"))))))
	if request.Version == "latest" && versions != nil {
		return versions
	}
	// It prefers a package that is installed in the project or globally, if that fits.
	cached := len(versions)
	for folder := p.server.Launch.Dir; folder != filepath.Dir(folder) && len(versions) == cached; folder = filepath.Dir(folder) {
		add(folder)
	}
	if node, err := exec.LookPath("node"); err == nil {
		node, _ = filepath.EvalSymlinks(node)
		add(p.folder(nil, filepath.Join(p.env("APPDATA"), "npm"), filepath.Join(node, "..", "..", "lib")))
	}
	return versions
}

// nodeVersion returns nothing if the folder does not have the package.
func nodeVersion(folder, name string) []string {
	var manifest struct {
		Version string `json:"version"`
	}
	if jsonio.Decode(ReadRegular(filepath.Join(folder, "node_modules", name, "package.json")), &manifest) != nil {
		return nil
	}
	return []string{manifest.Version}
}

// inCache reads each folder that fits a pattern in a program's usual cache.
func (p runnerPlaces) inCache(program, onWindows, pattern, name string, read func(folder, name string) []string) (versions []string) {
	caches := cmp.Or(p.env("XDG_CACHE_HOME"), map[string]string{"darwin": "~/Library/Caches"}[p.machine.OS], "~/.cache")
	cache := p.folder(nil, filepath.Join(p.env("LOCALAPPDATA"), onWindows), caches+"/"+program)
	folders, _ := fs.Glob(os.DirFS(cache), pattern)
	for _, folder := range folders {
		versions = append(versions, read(filepath.Join(cache, folder), name)...)
	}
	return versions
}

// ReadRegular returns nothing for a pipe, which would block for good.
func ReadRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := textfile.Read(path)
	return text
}

var (
	pythonSeparators = lazyregexp.New(`[-_.]+`)
	finalRelease     = lazyregexp.New(`^\d+(?:\.\d+)*$`)
)

func pythonName(name string) string {
	return pythonSeparators().ReplaceAllString(strings.ToLower(name), "-")
}

func (p runnerPlaces) uvVersions(request discover.Request) (versions []string) {
	name := pythonName(request.Name)
	if request.Version != "latest" && !slices.Contains(request.Options, "--isolated") {
		data := cmp.Or(p.env("XDG_DATA_HOME"), "~/.local/share")
		tools := p.folder([]string{p.env("UV_TOOL_DIR")}, filepath.Join(p.env("APPDATA"), "uv", "tools"), data+"/uv/tools")
		// uvx prefers what "uv tool install" has installed, if that fits.
		if versions = pythonVersions(filepath.Join(tools, name), name); versions != nil && request.Spec == request.Name &&
			len(request.Options) == 0 {
			return versions
		}
	}
	if slices.Contains(request.Options, "--no-cache") || slices.Contains(request.Options, "-n") || p.env("UV_NO_CACHE") != "" {
		return nil
	}
	settings := append(request.Values("--cache-dir"), p.env("UV_CACHE_DIR"))
	cache := p.folder(settings, filepath.Join(p.env("LOCALAPPDATA"), "uv", "cache"), cmp.Or(p.env("XDG_CACHE_HOME"), "~/.cache")+"/uv")
	environments, _ := fs.Glob(os.DirFS(cache), "environments-v*/*/*")
	isInstalled, interpreters := versions != nil, map[string]bool{}
	for _, environment := range environments {
		for _, version := range pythonVersions(filepath.Join(cache, environment), name) {
			versions, interpreters[filepath.Dir(environment)] = append(versions, version), true
		}
	}
	// Older environments stay in the cache. With one Python and nothing to hold it back, uvx has just taken the latest.
	isFree := (request.Version == "" || request.Version == "latest") && !slices.ContainsFunc(request.Options, func(option string) bool {
		return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--from") && option != "-q" && option != "--quiet"
	})
	isOdd := func(version string) bool { return !finalRelease().MatchString(version) }
	if isFree && !isInstalled && len(interpreters) == 1 && !slices.ContainsFunc(versions, isOdd) {
		return []string{slices.MaxFunc(versions, compareReleases)}
	}
	return versions
}

// pythonVersions reads the names of an environment's records.
func pythonVersions(environment, name string) (versions []string) {
	for _, pattern := range []string{"lib/*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"} {
		records, _ := fs.Glob(os.DirFS(environment), pattern)
		for _, record := range records {
			found, version, _ := strings.Cut(strings.TrimSuffix(filepath.Base(record), ".dist-info"), "-")
			if pythonName(found) == pythonName(name) {
				versions = append(versions, version)
			}
		}
	}
	return versions
}

func compareReleases(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(a, b string) int {
		x, _ := strconv.Atoi(a)
		y, _ := strconv.Atoi(b)
		return cmp.Compare(x, y)
	})
}
