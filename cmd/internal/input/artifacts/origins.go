package artifacts

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// origin is a folder from which a place's path starts.
type origin struct {
	folder string
	// label spells the folder in the same way on every machine. It is "" for the project's root.
	label, scope string
	// bound is the real folder that no link or import may lead out of. It is "" for the user's own files.
	bound string
	// isBelow is true for a subfolder, whose files load only once the agent works there.
	isBelow bool
	plugin  *discover.Plugin
}

// labelOf returns the portable path of a file below the folder.
func (o origin) labelOf(file string) string { return path.Join(o.label, relative(o.folder, file)) }

// labels spell each folder as it is by default on Linux. Those outside the home are managed.
var labels = map[string]string{
	"{home}": "~", "{app}": "~/.config", "{xdg}": "~/.config", "{claude}": "~/.claude", "{claude-state}": "~", "{codex}": "~/.codex",
	"{gemini}": "~/.gemini", "{copilot}": "~/.copilot", "{claude-memory}": "~/.claude/projects/PROJECT/memory",
	"{opencode-file}": "$OPENCODE_CONFIG", "{opencode-folder}": "$OPENCODE_CONFIG_DIR",
	"{claude-managed}": "/etc/claude-code", "{codex-system}": "/etc/codex", "{gemini-system}": "/etc/gemini-cli",
	"{opencode-managed}": "/etc/opencode", "{cursor-system}": "/etc/cursor", "{windsurf-system}": "/etc/windsurf",
}

func splitPlace(place string) (name, pattern string) {
	name, pattern, _ = strings.Cut(place, "/")
	return name, pattern
}

func (f *finder) origins(name, pattern string) (origins []origin) {
	switch name {
	case "{project}":
		for _, folder := range f.projects {
			origins = append(origins, f.inProject(folder))
		}
	case "{above}":
		for _, folder := range f.foldersAbove() {
			origins = append(origins, f.inProject(folder))
		}
	case "{below}":
		first, _ := splitPlace(pattern)
		for _, folder := range f.subfolders().holders[first] {
			from := f.inProject(folder)
			from.isBelow = true
			origins = append(origins, from)
		}
	default:
		if f.project.scope != sdk.ScopeNamed {
			return f.outsideProject(name)
		}
	}
	return origins
}

func (f *finder) foldersAbove() []string {
	folders := slices.Clone(f.projects)
	if f.project.scope == sdk.ScopeNamed {
		return folders
	}
	for folder := filepath.Dir(f.project.folder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// inProject takes the home for the user's, even where it is the working directory.
func (f *finder) inProject(folder string) origin {
	from := f.project
	from.folder, from.label = folder, f.project.labelOf(folder)
	switch {
	case from.scope == sdk.ScopeNamed:
	case f.machine.Home != "" && f.links.real(folder) == f.links.real(f.machine.Home):
		return origin{folder: folder, label: "~", scope: sdk.ScopeUser}
	case !store.IsInside(folder, f.project.folder):
		from.bound = f.links.real(folder)
	}
	return from
}

var notInProjectName = lazyregexp.New(`[^a-zA-Z0-9]`)

func (f *finder) outsideProject(name string) []origin {
	from := origin{folder: f.folder(name), label: labels[name], scope: sdk.ScopeUser}
	switch name {
	case "{root}":
		return []origin{{folder: filepath.VolumeName(f.machine.Dir) + string(filepath.Separator), label: "/", scope: sdk.ScopeUser}}
	case "{cursor-system}":
		from.folder = f.systemFolder("Cursor")
	case "{windsurf-system}":
		from.folder = f.systemFolder("Windsurf")
	case "{claude-memory}":
		if claude := f.folder("{claude}"); claude != "" {
			// It is the user's file about one project, so its pins are not those of another project's.
			from.folder = filepath.Join(claude, "projects", notInProjectName().ReplaceAllString(f.project.bound, "-"), "memory")
			from.label = strings.Replace(from.label, "PROJECT", filepath.Base(f.project.folder), 1)
		}
	}
	if from.folder == "" {
		return nil
	}
	if strings.HasPrefix(from.label, "/") {
		from.scope = sdk.ScopeManaged
	}
	return []origin{from}
}

func (f *finder) systemFolder(product string) string {
	switch f.machine.OS {
	case "darwin":
		return f.machine.Root + "/Library/Application Support/" + product
	case "windows":
		programData, _ := f.machine.LookupEnv("ProgramData")
		return cmp.Or(programData, f.machine.Root+"C:/ProgramData") + "/" + product
	}
	return f.machine.Root + "/etc/" + strings.ToLower(product)
}

func isLocal(file string) bool {
	return slices.Contains([]string{"CLAUDE.local.md", "settings.local.json"}, filepath.Base(file))
}
