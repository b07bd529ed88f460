package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Gates say what fails a run. Each is named after its flag, and nil or "" where it is not set.
type Gates struct {
	// Exits 1 if any one server has more tokens than this.
	FailOver *int `toml:"fail_over"`
	// Exits 1 if all together have more tokens than this.
	FailOverTotal *int `toml:"fail_over_total"`
	// Exits 2 on a finding at or above this level: `low`, `medium` or `high`.
	Severity sdk.Severity `toml:"fail_on_severity"`
	// Exits 2 only on findings that the baseline lacks.
	// Default: `false`
	OnNew *bool `toml:"fail_on_new"`
	// Exits 3 if any server or config cannot be read.
	// Default: `false`
	OnUnreachable *bool `toml:"fail_on_unreachable"`
	// The names or patterns of the servers that pass although they were not measured. The lists add up, but a project's is ignored while
	// any check is locked.
	AllowUnmeasured []string `toml:"allow_unmeasured"`
	// HeldBy is the file that holds these gates against flags, if one does.
	HeldBy string `toml:"-"`
}

func (g Gates) validate() error {
	switch {
	case g.Severity != "" && g.Severity.Rank() == 0:
		return fmt.Errorf("fail_on_severity is %.40q; it must be low, medium or high", g.Severity)
	case *cmp.Or(g.FailOver, new(0)) < 0 || *cmp.Or(g.FailOverTotal, new(0)) < 0:
		return errors.New("a budget in [gates] is below 0; use a number of tokens")
	}
	return nil
}

// CountsOnlyNew is true if a finding that the baseline has is excused.
func (g Gates) CountsOnlyNew() bool { return g.OnNew != nil && *g.OnNew }

// NeedsEveryServer is true if a server that was not measured fails the run before all else.
func (g Gates) NeedsEveryServer() bool { return g.OnUnreachable != nil && *g.OnUnreachable }

// HasBudget is true if tokens can fail the run.
func (g Gates) HasBudget() bool { return g.FailOver != nil || g.FailOverTotal != nil }

// OnFindings is true if a finding can fail the run.
func (g Gates) OnFindings() bool { return g.Severity != "" || g.CountsOnlyNew() }

// AreSet is true if there is any gate.
func (g Gates) AreSet() bool { return g.HasBudget() || g.OnFindings() || g.NeedsEveryServer() }

func (g Gates) under(top Gates) Gates {
	return Gates{
		FailOver: cmp.Or(top.FailOver, g.FailOver), FailOverTotal: cmp.Or(top.FailOverTotal, g.FailOverTotal),
		Severity: cmp.Or(top.Severity, g.Severity), OnNew: cmp.Or(top.OnNew, g.OnNew),
		OnUnreachable:   cmp.Or(top.OnUnreachable, g.OnUnreachable),
		AllowUnmeasured: slices.Concat(g.AllowUnmeasured, top.AllowUnmeasured),
	}
}

// Gates returns the sets of gates that a run must pass, each on its own. The first merges all files and the flags.
// The others come from the files that can lock, so that nothing of less authority can loosen them.
func (s *Settings) Gates(flags Gates) []Gates {
	var merged Gates
	var held []Gates
	for i, source := range s.sources {
		gates := source.Gates
		if source.authority == Project && s.HasLocks() {
			gates.AllowUnmeasured = nil // it would hide a server from the locked checks
		}
		if source.authority == Project && flags.Severity != "" {
			gates.OnNew = nil // its own baseline would then excuse what the flag asks about
		}
		if merged = merged.under(gates); source.authority < Organisation || !gates.AreSet() {
			continue
		}
		for _, later := range s.sources[i+1:] {
			gates.AllowUnmeasured = slices.Concat(gates.AllowUnmeasured, later.Gates.AllowUnmeasured)
		}
		gates.HeldBy = source.path
		held = append(held, gates)
	}
	return append([]Gates{merged.under(flags)}, held...)
}
