package discover

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
)

var (
	workspaceReference = lazyregexp.New(`\$\{(?:workspace|CLAUDE_PROJECT_DIR|(?:env:)?PWD\b|file:[^}]*\{env:PWD\b)`)
	// codeSetting matches the flags and variables from which a runtime takes code.
	codeSetting = lazyregexp.New(`^(?:--(?:directory|project|prefix|cwd|dir|from|with|with-editable|package)|-C|-cp|run|` +
		`(?i:\w*PATH|\w*_OPTIONS|(?:LD|DYLD|UV|NPM|NODE|PYTHON)\w*|HOME))$`)
	interpreters = []string{"node", "python", "python3", "bun", "deno", "go", "npx", "uvx", "tsx"}
)

// outsideProject is where the user's servers start in a directory that is not trusted: runners such as npx would run what they find in it.
func (c *Configs) outsideProject() string {
	return cmp.Or(c.machine.Home, filepath.VolumeName(c.machine.Dir)+separator)
}

// isProjectFile reports whether a path of the user's config depends on the working directory.
// One that the user wrote out in full is their own choice, wherever it leads.
func (c *Configs) isProjectFile(variables *expander, written, resolved string) bool {
	followsProject := variables.usesWorkspace(written) || !filepath.IsAbs(written) && !strings.ContainsAny(written[:1], "~$")
	return followsProject && store.IsInside(resolved, c.machine.Dir)
}

// runsProjectCode is true for an entry that uses the workspace, unless it clearly gets the workspace only as data.
func (c *Configs) runsProjectCode(variables *expander, f fields, launch Launch) bool {
	if f.Cwd != "" && c.isProjectFile(variables, f.Cwd, launch.Cwd) || variables.usesWorkspace(f.Command+f.HeadersHelper) {
		return true
	}
	for name, written := range f.Env {
		if written != nil && variables.usesWorkspace(string(*written)) && !c.isOnlyData(name, *launch.Env[name]) {
			return true
		}
	}
	namesProgram := slices.Contains(interpreters, reach.ProgramName(launch.Command))
	// An extension's option can stand for any number of arguments, so that the two lists no longer pair up.
	if len(f.Args) != len(launch.Args) {
		return slices.ContainsFunc(f.Args, func(arg scalar) bool { return variables.usesWorkspace(string(arg)) })
	}
	for i, written := range f.Args {
		setting, value, joined := strings.Cut(launch.Args[i], "=")
		if !joined {
			if setting, value = "", launch.Args[i]; i > 0 {
				setting = launch.Args[i-1]
			}
		}
		if variables.usesWorkspace(string(written)) && (namesProgram || !c.isOnlyData(setting, value)) {
			return true
		}
		namesProgram = namesProgram && strings.HasPrefix(launch.Args[i], "-")
	}
	return false
}

// isOnlyData accepts the workspace itself, and a path in it at which there is nothing to run.
func (c *Configs) isOnlyData(setting, value string) bool {
	if codeSetting().MatchString(setting) {
		return false
	}
	if value == filepath.Base(c.machine.Dir) || c.machine.isSamePath(value, c.machine.Dir) {
		return true
	}
	rest, isBelow := strings.CutPrefix(value, c.machine.Dir)
	if !isBelow || strings.ContainsAny(rest, " \t:;&|") {
		return false
	}
	// A runtime may add the extension.
	siblings, _ := os.ReadDir(filepath.Dir(value))
	isNamed := func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name()+".", filepath.Base(value)+".") }
	return !slices.ContainsFunc(siblings, isNamed)
}
