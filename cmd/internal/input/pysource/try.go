package pysource

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// try takes the body to succeed, unless it certainly raises or imports a package that may not be installed.
func (r *reader) try(f *frame, s *syntax.Try) flow {
	mayBeMissing := func(line syntax.Stmt) bool { return r.mayBeMissing(f, line) }
	if len(s.Handlers) > 0 && !givesUp(s.Handlers[0]) && slices.ContainsFunc(s.Body, mayBeMissing) {
		return r.tryImport(f, s)
	}
	ending := r.block(f, s.Body)
	if ending == raised && len(s.Handlers) > 0 {
		return r.block(f, s.Handlers[0])
	}
	return ending
}

func (r *reader) tryImport(f *frame, s *syntax.Try) flow {
	since, start := r.since, r.tick()
	r.since = start
	ending := r.block(f, s.Body)
	if r.since == start {
		r.since = since
	}
	fallback, written := r.aside(func() flow { return r.block(f, s.Handlers[0]) })
	for at, instead := range written {
		switch tried := at.read(); tried.value.(type) {
		case bool, string, int64, float64, none, oneOf:
			r.bind(at.scope, at.name, r.join(tried.value, instead.value))
		default: // what was imported says more than its stand-in
			if !tried.bound {
				r.bind(at.scope, at.name, instead.value)
			}
		}
	}
	if ending != fallback && max(ending, fallback) != raised {
		r.since = r.tick() // one path has left, so what follows may not run
	}
	return min(ending, fallback)
}

// givesUp reports whether a handler ends the program, so that a server which runs has not passed through it.
func givesUp(handler []syntax.Stmt) bool {
	switch last := handler[len(handler)-1].(type) {
	case *syntax.Simple:
		return last.Keyword == "raise"
	case *syntax.Assign:
		return slices.Contains([]string{"sys.exit()", "exit()", "quit()", "os._exit()"}, describe(last.Value))
	}
	return false
}

func (r *reader) mayBeMissing(f *frame, statement syntax.Stmt) bool {
	imports, ok := statement.(*syntax.Import)
	if !ok || imports.Level > 0 {
		return false
	}
	return slices.ContainsFunc(imports.Names, func(alias syntax.Alias) bool {
		r.spend(1)
		dotted := alias.Name
		if imports.From {
			dotted = imports.Module
		}
		top, _, _ := strings.Cut(dotted, ".")
		_, _, isOwn := r.project.locate(f.scope.module.file, 0, dotted)
		return !isOwn && !slices.Contains(libraries, top)
	})
}
