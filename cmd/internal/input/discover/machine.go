package discover

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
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

// folders returns what the first part of a location's path stands for.
func (m Machine) folders(name string) []string {
	inHome := func(path string) string { return below(m.Home, path) }
	roaming := cmp.Or(m.env("APPDATA"), inHome("AppData/Roaming"))
	bySystem := func(macOS, windows, other string) string {
		switch m.OS {
		case "darwin":
			return macOS
		case "windows":
			return windows
		}
		return other
	}
	xdg := cmp.Or(m.env("XDG_CONFIG_HOME"), inHome(".config"))
	programData := cmp.Or(m.env("ProgramData"), m.Root+"C:/ProgramData")
	var folder string
	switch name {
	case "{project}":
		return m.projectFolders()
	case "{home}":
		folder = m.Home
	case "{app}":
		folder = bySystem(inHome("Library/Application Support"), roaming, xdg)
	case "{local-app}":
		folder = bySystem("", cmp.Or(m.env("LOCALAPPDATA"), inHome("AppData/Local")), "")
	case "{dot-config}":
		folder = bySystem(xdg, roaming, xdg)
	case "{claude}":
		folder = cmp.Or(m.env("CLAUDE_CONFIG_DIR"), inHome(".claude"))
	case "{claude-state}":
		folder = cmp.Or(m.env("CLAUDE_CONFIG_DIR"), m.Home)
	case "{claude-managed}":
		folder = m.Root + bySystem("/Library/Application Support/ClaudeCode", "C:/Program Files/ClaudeCode", "/etc/claude-code")
	case "{xdg}":
		folder = xdg
	case "{codex}":
		folder = cmp.Or(m.env("CODEX_HOME"), inHome(".codex"))
	case "{codex-system}":
		folder = bySystem(m.Root+"/etc/codex", programData+"/OpenAI/Codex", m.Root+"/etc/codex")
	case "{gemini}":
		folder = below(cmp.Or(m.env("GEMINI_CLI_HOME"), m.Home), ".gemini")
	case "{gemini-system}":
		folder = m.Root + bySystem("/Library/Application Support/GeminiCli", "C:/ProgramData/gemini-cli", "/etc/gemini-cli")
	case "{zed}":
		folder = bySystem(inHome(".config/zed"), below(roaming, "Zed"), below(xdg, "zed"))
	case "{opencode-file}":
		folder = m.env("OPENCODE_CONFIG")
	case "{opencode-folder}":
		folder = m.env("OPENCODE_CONFIG_DIR")
	case "{opencode-managed}":
		folder = bySystem(m.Root+"/Library/Application Support/opencode", programData+"/opencode", m.Root+"/etc/opencode")
	case "{goose}":
		folder = bySystem(below(xdg, "goose"), below(roaming, "Block/goose/config"), below(xdg, "goose"))
	case "{copilot}":
		folder = cmp.Or(m.env("COPILOT_HOME"), inHome(".copilot"))
	default:
		panic("unknown folder " + name)
	}
	if folder == "" {
		return nil
	}
	return []string{folder}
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

// candidate is a path at which a config may be, and the folder from which that path starts.
type candidate struct {
	path, folder string
	// unmatched is true for a pattern that found nothing. Windows refuses to open a name with a * in it.
	unmatched bool
}

// candidates expands a location's path. A pattern without a match stands for itself.
func (m Machine) candidates(path string) []candidate {
	name, pattern, _ := strings.Cut(path, "/")
	var found []candidate
	for _, folder := range m.folders(name) {
		matches, _ := fs.Glob(os.DirFS(folder), pattern)
		if len(matches) == 0 {
			found = append(found, candidate{filepath.Join(folder, pattern), folder, strings.Contains(pattern, "*")})
		}
		for _, match := range matches {
			found = append(found, candidate{filepath.Join(folder, match), folder, false})
		}
	}
	return found
}

// isInside reports whether path is folder or lies below it.
func isInside(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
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

// below keeps an unknown folder unknown, where joining would give a path in the working directory.
func below(folder, path string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, path)
}
