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

// Hook is [hook]. Its keys mean what they do in a gateway's file.
type Hook struct {
	AuditDB          string   `toml:"audit_db"`
	InjectionAction  string   `toml:"injection_action"`
	GuardsPaths      bool     `toml:"guard_paths"`
	GuardsCommands   bool     `toml:"guard_commands"`
	AllowedRoots     []string `toml:"allowed_roots"`
	DeniedPatterns   []string `toml:"denied_patterns"`
	DeniedExceptions []string `toml:"denied_exceptions"`
}

// injectionActions are in the order of their strictness.
var injectionActions = []string{"", "off", "warn", "block"}

func (h Hook) validate() error {
	if !slices.Contains(injectionActions, h.InjectionAction) {
		return fmt.Errorf("injection_action is %.40q; it must be warn, block or off", h.InjectionAction)
	}
	return nil
}

// Hook sums the files so that none can loosen what another asks for. Its roots are read from the working directory.
// The audit's place is that of the file with most authority, and never a project's.
func (s *Settings) Hook() (sum Hook, err error) {
	sources := slices.Clone(s.sources)
	rank := map[Authority]int{Project: 0, Personal: 1, Organisation: 2, Managed: 3}
	slices.SortStableFunc(sources, func(a, b source) int { return rank[a.authority] - rank[b.authority] })
	for _, source := range sources {
		h := source.Hook
		if h.GuardsPaths { // what those below it allow no longer counts
			sum.GuardsPaths, sum.AllowedRoots, sum.DeniedExceptions = true, nil, nil
		}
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
