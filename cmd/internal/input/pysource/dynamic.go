package pysource

import (
	"maps"
	"slices"
	"strings"
)

const loadsCode = "Code that is chosen at run time is loaded here, so the list of tools may differ."

// importByCall imitates import_module.
func (r *reader) importByCall(args arguments) value {
	name, whole, _ := textOf(args.at(0))
	if whole {
		return r.importByName(name)
	}
	r.gap(loadsCode)
	// Of "package.{name}" any module may be meant, also one that is named like a test.
	if parent, _, found := strings.Cut(name, ".{"); found && parent != "" {
		if m, ok := r.importByName(parent).(*module); ok && m.folder != "" {
			r.loadAll(m)
		}
	}
	return nil
}

func (r *reader) importByName(name string) value {
	dotted := strings.TrimLeft(name, ".")
	return r.importModule(r.at.File, len(name)-len(dotted), dotted)
}

func (r *reader) loadAll(parent *module) {
	// The import already has a Gap, so its tools get no further Gap for the loop around it.
	defer func(since int) { r.since = since }(r.since)
	r.since = 0
	for _, name := range slices.Sorted(maps.Keys(r.project.entries(parent.folder))) {
		r.spend(1)
		r.submodule(parent, strings.TrimSuffix(name, ".py"))
	}
}
