package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// Hook is the [hook] table of the settings. Its keys mean what they do in a gateway's file.
type Hook struct {
	// The audit's database. A project's file cannot set it.
	// Default: `audit.db` in this program's config folder
	AuditDB string `toml:"audit_db"`
	// What happens to a result that holds instructions for the model: `warn`, `block` or `off`. The strictest value of all files holds.
	// Default: `"warn"`
	InjectionAction string `toml:"injection_action"`
	// Holds the client's own tools to the guard of paths too. It voids the `allowed_roots` of the files with less authority.
	GuardsPaths bool `toml:"guard_paths"`
	// Holds the client's own tools to the guard of commands too.
	GuardsCommands bool `toml:"guard_commands"`
	// The folders that calls may name. Relative ones start at the project's folder.
	// Default: any, or the project's folder with `guard_paths`
	AllowedRoots []string `toml:"allowed_roots"`
	// The files that no call may name, in addition to the built-in credential files.
	DeniedPatterns []string `toml:"denied_patterns"`
	// The files that pass although a pattern denies them.
	DeniedExceptions []string `toml:"denied_exceptions"`
	// The servers, or the tools as `SERVER__TOOL`, for which the guard of paths is lifted. `*` stands for any text.
	AllowAnyPath []string `toml:"allow_any_path"`
	// The servers or tools for which the guard of commands is lifted. An empty list in the managed file holds every server to that guard.
	AllowShellSyntax []string `toml:"allow_shell_syntax"`
}

// Hooks is the sum of all files.
type Hooks struct {
	Hook
	// HoldsPaths and HoldsCommands are true if the hook applies that guard even to calls that a gateway guards too.
	HoldsPaths, HoldsCommands bool
}

// injectionActions are in the order of their strictness.
var injectionActions = []string{"", "off", "warn", "block"}

func (h Hook) validate() error {
	if !slices.Contains(injectionActions, h.InjectionAction) {
		return fmt.Errorf("injection_action is %.40q; it must be warn, block or off", h.InjectionAction)
	}
	return nil
}

// Hook merges the files so that none can loosen what another asks for. Relative roots start at the working directory.
// The audit's path comes from the file with most authority, and never from a project's.
func (s *Settings) Hook() (sum Hooks, err error) {
	sources := slices.Clone(s.sources)
	rank := map[Authority]int{Project: 0, Personal: 1, Organisation: 2, Managed: 3}
	slices.SortStableFunc(sources, func(a, b source) int { return rank[a.authority] - rank[b.authority] })
	for _, source := range sources {
		h := source.Hook
		if h.GuardsPaths { // what those below it allow no longer counts
			sum.GuardsPaths, sum.AllowedRoots = true, nil
		}
		if h.GuardsPaths || h.AllowAnyPath != nil {
			sum.AllowAnyPath, sum.DeniedExceptions = h.AllowAnyPath, nil
		}
		if h.GuardsCommands || h.AllowShellSyntax != nil {
			sum.AllowShellSyntax = h.AllowShellSyntax
		}
		isAboveUser := rank[source.authority] > rank[Personal]
		namesPaths := len(h.AllowedRoots)+len(h.DeniedPatterns) > 0
		sum.HoldsPaths = sum.HoldsPaths || h.GuardsPaths || namesPaths || isAboveUser && h.AllowAnyPath != nil
		sum.HoldsCommands = sum.HoldsCommands || h.GuardsCommands || isAboveUser && h.AllowShellSyntax != nil
		for _, root := range h.AllowedRoots {
			sum.AllowedRoots = append(sum.AllowedRoots, fromHome(root))
		}
		sum.DeniedExceptions = append(sum.DeniedExceptions, h.DeniedExceptions...)
		sum.DeniedPatterns = append(sum.DeniedPatterns, h.DeniedPatterns...)
		sum.GuardsCommands = sum.GuardsCommands || h.GuardsCommands
		isStricter := slices.Index(injectionActions, h.InjectionAction) > slices.Index(injectionActions, sum.InjectionAction)
		if isStricter && (source.authority != Project || h.InjectionAction != "off") {
			sum.InjectionAction = h.InjectionAction
		}
		if h.AuditDB != "" && source.authority != Project {
			sum.AuditDB = beside(source.path, fromHome(h.AuditDB))
		}
	}
	if sum.InjectionAction = cmp.Or(sum.InjectionAction, "warn"); sum.AuditDB == "" {
		sum.AuditDB, err = store.UserFile("audit.db")
	}
	return sum, err
}

func fromHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, inHome := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); inHome && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}
