package pysource

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// flow says how a statement ends. When two branches are joined, the smaller value wins.
type flow int

const (
	onward flow = iota
	continued
	broke
	returned
	raised
)

// frame is a module, a class body or a call while it is followed.
type frame struct {
	scope     *scope
	class     *class // whose body this is
	result    value
	hasResult bool
	yielded   *list
}

func (r *reader) block(f *frame, body []syntax.Stmt) flow {
	for _, statement := range body {
		if ending := r.statement(f, statement); ending != onward {
			return ending
		}
	}
	return onward
}

func (r *reader) statement(f *frame, statement syntax.Stmt) flow {
	r.enter()
	defer r.leave()
	switch s := statement.(type) {
	case *syntax.Assign:
		r.assignment(f, s)
	case *syntax.Function:
		r.bind(f.scope, s.Name, r.decorate(f, s.Decorators, r.define(f, s)))
	case *syntax.Class:
		r.bind(f.scope, s.Name, r.decorate(f, s.Decorators, r.defineClass(f, s)))
	case *syntax.TypeAlias:
		r.bind(f.scope, s.Name, &typeAlias{s, f.scope})
	case *syntax.Import:
		r.imports(f.scope, s, false)
	case *syntax.If:
		return r.condition(f, s)
	case *syntax.Loop:
		return r.loop(f, s)
	case *syntax.Try:
		return max(r.try(f, s), r.block(f, s.Finally))
	case *syntax.With:
		for _, item := range s.Items {
			r.eval(f, item.Of)
			r.assign(f, item.Target, nil)
		}
		return r.block(f, s.Body)
	case *syntax.Simple:
		return r.simple(f, s)
	}
	return onward
}

func (r *reader) simple(f *frame, s *syntax.Simple) flow {
	switch s.Keyword {
	case "return":
		r.give(f, r.eval(f, s.Value))
		return returned
	case "raise":
		return raised
	case "break":
		return broke
	case "continue":
		return continued
	case "del":
		for _, target := range itemsOf(s.Value) {
			if item, ok := target.(*syntax.Subscript); ok {
				r.call(r.attribute(r.eval(f, item.Of), "pop"), positional(r.eval(f, item.Index)))
			}
		}
	case "global", "nonlocal":
		if f.scope.outer == nil {
			f.scope.outer = map[string]*scope{}
		}
		for _, target := range itemsOf(s.Value) {
			r.spend(1)
			if name, ok := target.(*syntax.Name); ok && s.Keyword == "global" {
				f.scope.outer[name.ID] = f.scope.module.scope
			} else if ok {
				f.scope.outer[name.ID] = f.scope.parent.holder(name.ID)
			}
		}
	}
	return onward
}

func itemsOf(e syntax.Expr) []syntax.Expr {
	if sequence, ok := e.(*syntax.Sequence); ok {
		return sequence.Items
	}
	return []syntax.Expr{e}
}

func (r *reader) give(f *frame, result value) {
	if f.hasResult {
		result = r.join(f.result, result)
	}
	f.result, f.hasResult = result, true
}

func (r *reader) condition(f *frame, s *syntax.If) flow {
	yes := func() flow { return r.block(f, s.Body) }
	no := func() flow { return r.block(f, s.Else) }
	if test, ok := s.Test.(*syntax.Binary); ok && test.Op == "==" && describe(test.Left) == "__name__" {
		// A script's main code runs once everything is imported.
		r.mainCode = append(r.mainCode, func() { r.follow(Place{f.scope.module.file, 0}, func() { yes() }) })
		return no()
	}
	test := r.eval(f, s.Test)
	if nameOf(test) == "typing.TYPE_CHECKING" {
		for _, statement := range s.Body {
			if imports, ok := statement.(*syntax.Import); ok {
				r.imports(f.scope, imports, true)
			}
		}
		return no()
	}
	switch truth(test) {
	case true:
		return yes()
	case false:
		return no()
	}
	return r.either(yes, no)
}

func (r *reader) loop(f *frame, s *syntax.Loop) flow {
	of, since := r.eval(f, s.Of), r.since
	if s.Target == nil {
		of = nil
	}
	ending := r.each(of, func(item value) flow {
		r.assign(f, s.Target, item)
		return r.block(f, s.Body)
	})
	if ending >= returned {
		return ending
	}
	if !f.hasResult {
		r.since = since
	}
	if ending == broke {
		return onward
	}
	return r.block(f, s.Else)
}

// each visits the items of v. Items that are not certain are visited as a branch that may not be taken.
// If none is known, it visits one unknown item.
func (r *reader) each(v value, visit func(value) flow) flow {
	all := r.items(v)
	items := all.items
	if all.open && len(items) == 0 {
		items = []value{nil}
	}
	for _, item := range items {
		if all.open {
			r.either(func() flow { return visit(item) }, nothing)
		} else if ending := visit(item); ending >= broke {
			return ending
		}
	}
	return onward
}

func (r *reader) assignment(f *frame, s *syntax.Assign) {
	if f.class != nil {
		f.class.declare(s)
	}
	if s.Value == nil {
		return
	}
	v := r.eval(f, s.Value)
	if s.Op != "" {
		v = r.augment(s, r.eval(f, s.Targets[0]), v)
	}
	for _, target := range s.Targets {
		r.assign(f, target, v)
	}
}

func (r *reader) augment(s *syntax.Assign, old, v value) value {
	switch old := old.(type) {
	case *list:
		if s.Op == "+" {
			r.extend(old, r.items(v))
			return old
		}
	case *dict:
		r.update(old, v)
		return old
	}
	return r.arithmetic(&syntax.Binary{Op: s.Op, Left: s.Targets[0], Right: s.Value}, old, v)
}

func (r *reader) assign(f *frame, target syntax.Expr, v value) {
	r.spend(1)
	switch t := target.(type) {
	case *syntax.Name:
		r.bind(f.scope, t.ID, v)
	case *syntax.Attribute:
		r.setAttribute(r.eval(f, t.Of), t.Name, v)
	case *syntax.Subscript:
		switch of := r.eval(f, t.Of).(type) {
		case *dict:
			r.put(of, r.eval(f, t.Index), v)
		case *list:
			of.open = true
		}
	case *syntax.Unary:
		r.assign(f, t.Of, nil)
	case *syntax.Sequence:
		all := r.items(v)
		starred := slices.ContainsFunc(t.Items, func(e syntax.Expr) bool { return is[*syntax.Unary](e) })
		if all.open || starred || len(all.items) != len(t.Items) {
			all.items = make([]value, len(t.Items)) // all unknown
		}
		for i, item := range t.Items {
			r.assign(f, item, all.items[i])
		}
	}
}
