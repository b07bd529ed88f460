package gatewayfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
)

// Qualified is the name of a tool or prompt whose own name another server has too.
func Qualified(server, name string) string { return discover.AsToolName(server) + "__" + name }

// Aliases is the [tool_aliases] table.
type Aliases struct {
	// Turns the aliases on.
	Enabled bool `toml:"enabled"`
	// Maps a tool's name, or `SERVER__TOOL`, to the name that is listed in its place. Calls and rules work by either name, while checks
	// and pins use the tool's own.
	Names map[string]string `toml:"aliases"`
}

// aliasForm is what every provider takes as a tool's name.
var aliasForm = lazyregexp.New(`^[A-Za-z0-9_-]{1,64}$`)

func (a *Aliases) validate() error {
	if !a.Enabled {
		a.Names = nil
	}
	taken := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(a.Names)) {
		alias := a.Names[name]
		if !aliasForm().MatchString(alias) {
			return fmt.Errorf("[tool_aliases]: the alias of %.80q must have 1 to 64 letters, digits, _ and -", name)
		}
		if taken[alias] != "" {
			return fmt.Errorf("[tool_aliases]: %.80q and %.80q have the same alias; change one", taken[alias], name)
		}
		taken[alias] = name
	}
	return nil
}

// Alias returns the name that a tool is meant to be served under.
func (f *File) Alias(server, tool string) string {
	return cmp.Or(f.Aliases.Names[Qualified(server, tool)], f.Aliases.Names[tool], tool)
}

// NamesOf returns the names by which the file may refer to a tool, whether or not another server has its name too.
func (f *File) NamesOf(server, tool string) []string {
	names := []string{tool, Qualified(server, tool)}
	if plain := discover.AsToolName(tool); plain != tool { // as a client's rule spells it
		names = append(names, Qualified(server, plain))
	}
	if alias := f.Alias(server, tool); alias != tool {
		names = append(names, alias, Qualified(server, alias))
	}
	return names
}

// RuleOf returns the first rule that fits one of a tool's names. An alias does not exempt a tool from a rule for its original name.
func (f *File) RuleOf(server, tool string, servedAs ...string) Rule {
	rule, alias := f.Security.RuleFor(append(f.NamesOf(server, tool), servedAs...)...), f.Alias(server, tool)
	own := f.Security.RuleFor(tool, Qualified(server, tool))
	if alias == tool || own.compiled == nil || own.compiled.Match(alias) || own.compiled.Match(Qualified(server, alias)) {
		return rule
	}
	if own.Action == Deny {
		return own
	}
	rule.RequireConfirmation, rule.RateLimit = rule.RequireConfirmation || own.RequireConfirmation, cmp.Or(rule.RateLimit, own.RateLimit)
	return rule
}

// Unmatched warns of each setting that refers to tools but fits none of these names.
func (f *File) Unmatched(names []string) (warnings []string) {
	note := func(what, pattern string, fits func(name string) bool) {
		if slices.ContainsFunc(names, fits) {
			return
		}
		warning := fmt.Sprintf("%s %q matches no tool, and has no effect", what, pattern)
		if closest := nearest.Closest(strings.TrimPrefix(pattern, "mcp__"), names); closest != "" {
			warning += fmt.Sprintf("; the nearest name is %q", closest)
		}
		warnings = append(warnings, warning)
	}
	for _, rule := range f.Security.Tools {
		note("the rule", rule.Pattern, rule.compiled.Match)
	}
	for _, name := range slices.Sorted(maps.Keys(f.Aliases.Names)) {
		note("the aliased name", name, func(other string) bool { return other == name })
	}
	for _, list := range []struct {
		key      string
		isOn     bool
		patterns []string
	}{{"always_include", f.Routing.Enabled, f.Routing.AlwaysInclude}, {"cacheable_tools", f.Cache.Enabled, f.Cache.Tools}} {
		for _, pattern := range list.patterns {
			if list.isOn && !strings.HasPrefix(pattern, "spine_") { // Spine's own tools, which its files name
				note("in "+list.key+",", pattern, func(name string) bool { return wildcard.Matches(pattern, name) })
			}
		}
	}
	return warnings
}
