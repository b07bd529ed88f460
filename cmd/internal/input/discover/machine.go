package discover

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// Machine is where configs are sought. Tests fill it in for another system.
type Machine struct {
	OS        string
	Home      string // "" if unknown
	Dir       string // the working directory
	Root      string // put before the paths of machine-wide files
	LookupEnv func(string) (string, bool)
}

// ThisMachine describes the running system.
func ThisMachine() (Machine, error) {
	dir, err := os.Getwd()
	home, _ := os.UserHomeDir()
	return Machine{OS: runtime.GOOS, Home: home, Dir: dir, LookupEnv: os.LookupEnv}, err
}

func (m Machine) env(name string) string {
	value, _ := m.LookupEnv(name)
	return value
}

// folders holds what the first part of a location's path stands for, or "" where this machine has no such folder.
func (m Machine) folders() map[string]string {
	inHome := func(path string) string { return below(m.Home, path) }
	bySystem := func(macOS, windows, other string) string {
		switch m.OS {
		case "darwin":
			return macOS
		case "windows":
			return windows
		}
		return other
	}
	roaming := cmp.Or(m.env("APPDATA"), inHome("AppData/Roaming"))
	xdg := cmp.Or(m.env("XDG_CONFIG_HOME"), inHome(".config"))
	programData := cmp.Or(m.env("ProgramData"), m.Root+"C:/ProgramData")
	clineData := cmp.Or(m.env("CLINE_DATA_DIR"), below(cmp.Or(m.env("CLINE_DIR"), inHome(".cline")), "data"))
	return map[string]string{
		"{home}":         m.Home,
		"{here}":         m.Dir,
		"{app}":          bySystem(inHome("Library/Application Support"), roaming, xdg),
		"{local-app}":    bySystem("", cmp.Or(m.env("LOCALAPPDATA"), inHome("AppData/Local")), ""),
		"{dot-config}":   bySystem(xdg, roaming, xdg),
		"{claude}":       cmp.Or(m.env("CLAUDE_CONFIG_DIR"), inHome(".claude")),
		"{claude-state}": cmp.Or(m.env("CLAUDE_CONFIG_DIR"), m.Home),
		"{claude-managed}": m.Root + bySystem("/Library/Application Support/ClaudeCode",
			"C:/Program Files/ClaudeCode", "/etc/claude-code"),
		"{cursor-managed}":   bySystem(m.Root+"/Library/Application Support/Cursor", programData+"/Cursor", m.Root+"/etc/cursor"),
		"{windsurf-managed}": bySystem(m.Root+"/Library/Application Support/Windsurf", programData+"/Windsurf", m.Root+"/etc/windsurf"),
		"{xdg}":              xdg,
		"{codex}":            cmp.Or(m.env("CODEX_HOME"), inHome(".codex")),
		"{codex-managed}":    bySystem(m.Root+"/etc/codex", cmp.Or(m.env("CODEX_HOME"), inHome(".codex")), m.Root+"/etc/codex"),
		"{codex-system}":     bySystem(m.Root+"/etc/codex", programData+"/OpenAI/Codex", m.Root+"/etc/codex"),
		"{gemini}":           below(cmp.Or(m.env("GEMINI_CLI_HOME"), m.Home), ".gemini"),
		"{gemini-system}":    m.Root + bySystem("/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli", "/etc/gemini-cli"),
		"{zed}":              bySystem(inHome(".config/zed"), below(roaming, "Zed"), below(xdg, "zed")),
		"{opencode-file}":    m.env("OPENCODE_CONFIG"),
		"{opencode-folder}":  m.env("OPENCODE_CONFIG_DIR"),
		"{opencode-managed}": bySystem(m.Root+"/Library/Application Support/opencode", programData+"/opencode", m.Root+"/etc/opencode"),
		"{goose}":            bySystem(below(xdg, "goose"), below(roaming, "Block/goose/config"), below(xdg, "goose")),
		"{cline-data}":       clineData,
		"{cline-file}":       cmp.Or(m.env("CLINE_MCP_SETTINGS_PATH"), below(clineData, "settings/cline_mcp_settings.json")),
		"{amp-managed}":      bySystem(m.Root+"/Library/Application Support/ampcode", programData+"/ampcode", m.Root+"/etc/ampcode"),
		"{copilot}":          cmp.Or(m.env("COPILOT_HOME"), inHome(".copilot")),
	}
}

// projectFolders returns the working directory and, inside a repository, its parents up to the root.
func (m Machine) projectFolders() []string {
	var folders []string
	for folder := m.Dir; folder != m.Home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folders
		}
	}
	return []string{m.Dir}
}

// mainCheckout returns the repository of which folder is a worktree, or else folder.
// The repository must name the worktree in turn, or any folder could claim what the user has set for another.
func mainCheckout(folder string) string {
	follow := func(base, name string) string {
		file := filepath.Join(base, name)
		if checkRegular(file) != nil {
			return ""
		}
		text, _ := textfile.Read(file)
		path := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
		if path == "" || filepath.IsAbs(path) {
			return filepath.FromSlash(path)
		}
		return filepath.Join(base, path)
	}
	state := follow(folder, ".git")
	// Merely looking at a network path would log in to its host.
	if state == "" || strings.HasPrefix(state, `\\`) || filepath.Base(filepath.Dir(state)) != "worktrees" {
		return folder
	}
	named, err := os.Stat(filepath.Dir(follow(state, "gitdir")))
	here, _ := os.Stat(folder)
	if err != nil || follow(state, "gitdir") == "" || !os.SameFile(named, here) {
		return folder
	}
	repository := filepath.Dir(filepath.Dir(state))
	if filepath.Base(repository) == ".git" {
		return filepath.Dir(repository)
	}
	return repository
}

// candidate is a path at which a config may be, and the folder from which that path starts.
type candidate struct {
	path, folder string
	// unmatched is true for a pattern that found nothing. Windows refuses to open a name with a * in it.
	unmatched bool
}

// candidates expands a location's path. A pattern without a match is returned as it is.
func (c *Configs) candidates(path string) (found []candidate) {
	if path == openCodeContent {
		return c.machine.inlineConfig()
	}
	name, pattern, _ := strings.Cut(path, "/")
	var folders []string
	switch folder, known := c.folders[name]; {
	case name == "{project}":
		folders = c.projectFolders
	case name == "{above}":
		for folder := c.projectFolders[len(c.projectFolders)-1]; folder != filepath.Dir(folder); {
			if folder = filepath.Dir(folder); firstFile(folder, pattern) != "" {
				folders = append(folders, folder)
			}
		}
	case !known:
		panic("unknown folder " + name)
	case folder != "":
		folders = []string{folder}
	}
	for _, folder := range folders {
		matches := globBelow(folder, pattern)
		if len(matches) == 0 {
			found = append(found, candidate{filepath.Join(folder, pattern), folder, strings.Contains(pattern, "*")})
		}
		for _, match := range matches {
			found = append(found, candidate{filepath.Join(folder, match), folder, false})
		}
	}
	return found
}

// isSamePath allows for links, and for the slashes and drive letters with which Windows clients store paths.
func (m Machine) isSamePath(stored, folder string) bool {
	resolved, _ := filepath.EvalSymlinks(folder)
	for _, spelling := range []string{folder, resolved} {
		a, b := filepath.Clean(stored), filepath.Clean(spelling)
		if a == b || m.OS == "windows" && strings.EqualFold(a, b) {
			return true
		}
	}
	return false
}

// below joins a folder and a path. For an unknown folder it returns "", because a plain join would give a path in the working directory.
func below(folder, path string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, path)
}

// globBelow is like [fs.Glob], but takes one /**/ for any number of folders. It follows no link to a folder there.
func globBelow(folder, pattern string) (matches []string) {
	start, name, isDeep := strings.Cut(pattern, "/**/")
	if !isDeep {
		matches, _ = fs.Glob(os.DirFS(folder), pattern)
		return matches
	}
	_ = fs.WalkDir(os.DirFS(folder), start, func(path string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			if fits, _ := filepath.Match(name, file.Name()); fits {
				matches = append(matches, path)
			}
		}
		return nil
	})
	return matches
}
