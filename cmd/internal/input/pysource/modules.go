package pysource

import (
	"path"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

type module struct {
	file    string // "" for a package without __init__.py
	folder  string // "" unless it is a package
	scope   *scope
	starred external // the last library that it imports * from
}

// load follows a file or a package once. A module in a cycle of imports is seen half done, as in Python.
func (r *reader) load(name string) *module {
	if path.Base(name) == "__init__.py" {
		name = path.Dir(name)
	}
	if m := r.modules[name]; m != nil {
		return m
	}
	m := &module{file: name, scope: &scope{names: map[string]value{}, born: r.tick()}}
	m.scope.module, r.modules[name] = m, m
	if r.project.isFolder(name) {
		if m.folder, m.file = name, path.Join(name, "__init__.py"); !r.project.exists(m.file) {
			return m
		}
	}
	file := r.project.parse(m.file)
	r.granted += file.size
	f := &frame{scope: m.scope}
	for _, statement := range file.Body {
		r.follow(Place{m.file, lineOf(statement)}, func() {
			if statement == file.Body[0] {
				m.scope.names["__doc__"] = r.docstring(file.Body)
			}
			r.statement(f, statement)
		})
	}
	return m
}

// loadInPackage starts with the packages around a file, as importing it would.
func (r *reader) loadInPackage(name string) {
	if folder := path.Dir(name); name != "." && r.project.exists(path.Join(folder, "__init__.py")) {
		r.loadInPackage(folder)
	}
	r.load(name)
}

func lineOf(statement syntax.Stmt) int {
	switch s := statement.(type) {
	case *syntax.Function:
		return s.Line
	case *syntax.Class:
		return s.Line
	case *syntax.Assign:
		if call, ok := s.Value.(*syntax.Call); ok {
			return call.Line
		}
	}
	return 0
}

func (r *reader) moduleAttribute(m *module, name string) value {
	if v, found := m.scope.names[name]; found {
		return r.force(v)
	}
	return r.submodule(m, name)
}

func (r *reader) submodule(m *module, name string) value {
	if m.folder == "" {
		return nil
	}
	if found := r.project.child(m.folder, name); found != "" {
		return r.load(found)
	}
	return nil
}

// importModule follows each package on the way, and returns the last module or an external name.
func (r *reader) importModule(importer string, level int, dotted string) value {
	r.spend(strings.Count(importer, "/") + len(dotted) + level)
	start, rest, found := r.project.locate(importer, level, dotted)
	if !found {
		return unless(level > 0, external(dotted))
	}
	m := r.load(start)
	for _, name := range rest {
		if m, found = r.submodule(m, name).(*module); !found {
			return nil
		}
	}
	return m
}

// imports binds the names of an import statement. Those that only annotations use are put off, as they often form cycles.
func (r *reader) imports(s *scope, statement *syntax.Import, putOff bool) {
	for _, alias := range statement.Names {
		r.spend(1)
		name, get := alias.As, func() value { return r.imported(s.module.file, statement, alias) }
		if name == "" {
			name, _, _ = strings.Cut(alias.Name, ".")
		}
		if name == "*" {
			r.importAll(s, r.importModule(s.module.file, statement.Level, statement.Module))
			continue
		}
		var v value
		if !putOff {
			v = get()
		}
		if putOff || v == nil && !r.isSettled(s.module.file, statement, alias.Name) {
			v = &lazy{get}
		}
		r.bind(s, name, v)
	}
}

// isSettled reports whether another lookup is pointless, because the name is bound or would resolve to itself.
func (r *reader) isSettled(importer string, statement *syntax.Import, name string) bool {
	m, ok := r.importModule(importer, statement.Level, statement.Module).(*module)
	return !ok || m.file == importer || m.scope.holder(name) != nil
}

func (r *reader) imported(importer string, statement *syntax.Import, alias syntax.Alias) value {
	if statement.From {
		return r.attribute(r.importModule(importer, statement.Level, statement.Module), alias.Name)
	}
	last := r.importModule(importer, 0, alias.Name)
	if first, _, dotted := strings.Cut(alias.Name, "."); dotted && alias.As == "" {
		return r.importModule(importer, 0, first)
	}
	return last
}

func (r *reader) importAll(s *scope, from value) {
	switch from := from.(type) {
	case external:
		if s.module.starred == "" || !from.within("typing") {
			s.module.starred = from
		}
	case *module:
		r.spend(len(from.scope.names))
		for name, v := range from.scope.names {
			if !strings.HasPrefix(name, "_") {
				r.bind(s, name, v)
			}
		}
		for _, item := range r.items(from.scope.names["__all__"]).items {
			if name, ok := item.(string); ok {
				r.bind(s, name, r.moduleAttribute(from, name))
			}
		}
	}
}
