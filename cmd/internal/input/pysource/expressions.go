package pysource

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// eval gives None for an expression that is left out.
func (r *reader) eval(f *frame, e syntax.Expr) value {
	r.enter()
	v := r.evalByKind(f, e)
	r.leave()
	r.spendOn(v)
	return v
}

func (r *reader) evalByKind(f *frame, expression syntax.Expr) value {
	switch e := expression.(type) {
	case nil:
		return none{}
	case *syntax.Name:
		return r.lookUp(f.scope, e.ID)
	case *syntax.Number:
		r.spendOn(e.Text)
		return parseNumber(e.Text)
	case *syntax.String:
		return r.interpolate(f, e)
	case *syntax.Attribute:
		of := r.eval(f, e.Of)
		r.at = Place{f.scope.module.file, e.Line}
		return r.member(e, of)
	case *syntax.Subscript:
		return r.subscript(f, e)
	case *syntax.Call:
		callee, args := r.eval(f, e.Func), r.arguments(f, e.Args)
		r.at = Place{f.scope.module.file, e.Line}
		if callee == external("builtins.super") {
			return r.super(f.scope, args)
		}
		if method, ok := e.Func.(*syntax.Attribute); ok && callee == nil && method.Name == "get" {
			r.noteEscape("", args)
			return r.anyOf(args.optional(1, "default"))
		}
		return r.call(callee, args)
	case *syntax.Unary:
		return r.unary(f, e)
	case *syntax.Binary:
		return r.binary(f, e)
	case *syntax.Conditional:
		switch truth(r.eval(f, e.Test)) {
		case true:
			return r.eval(f, e.Then)
		case false:
			return r.eval(f, e.Else)
		}
		return r.join(r.evalAside(f, e.Then), r.evalAside(f, e.Else))
	case *syntax.Sequence:
		return r.sequence(f, e)
	case *syntax.Dict:
		d := r.newDict()
		for i, key := range e.Keys {
			if key == nil {
				r.update(d, r.eval(f, e.Values[i]))
			} else {
				d.set(r.eval(f, key), r.eval(f, e.Values[i]))
			}
		}
		return d
	case *syntax.Comprehension:
		return r.comprehension(f, e)
	case *syntax.Function:
		return r.define(f, e)
	}
	return nil
}

func (r *reader) member(e *syntax.Attribute, of value) value {
	if mayRegister(e) && isVague(of) {
		of = nil // it is then no text after all
	}
	v := r.untracedMethod(e, of)
	if v == nil {
		v = r.attribute(of, e.Name)
	}
	if mayRegister(e) || e.Name == "tool" { // also where it is only passed on
		return r.watch(e, of, v)
	}
	return v
}

func (r *reader) evalAside(f *frame, e syntax.Expr) (v value) {
	r.either(func() flow { v = r.eval(f, e); return onward }, nothing)
	return v
}

var (
	constants    = map[string]value{"None": none{}, "True": true, "False": false, "...": ellipsis{}}
	builtinNames = strings.Fields(`str int float bool bytes list dict set frozenset tuple object type len sorted reversed enumerate zip
		range isinstance callable getattr setattr hasattr super staticmethod classmethod property print repr map exec __import__`)
	typingNames = strings.Fields(`Annotated Any Dict List Literal Mapping NotRequired Optional Required Sequence Set Tuple TypedDict Union`)
)

func (r *reader) lookUp(s *scope, name string) value {
	r.spendOn(name)
	if constant, found := constants[name]; found {
		return constant
	}
	switch holder := s.holder(name); {
	case holder != nil:
		return r.force(holder.names[name])
	case slices.Contains(builtinNames, name):
		return external("builtins." + name)
	case s.module.starred == "":
		return nil
	case slices.Contains(typingNames, name):
		return external("typing." + name)
	}
	return s.module.starred + external("."+name)
}

func parseNumber(text string) value {
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return whole
	}
	if fraction, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil && strings.ContainsAny(text, ".eE") {
		return fraction
	}
	return nil
}

func (r *reader) sequence(f *frame, e *syntax.Sequence) *list {
	all := r.newList()
	all.tuple = e.Bracket == '('
	for _, item := range e.Items {
		if star, ok := item.(*syntax.Unary); ok && star.Op == "*" {
			r.extend(all, r.items(r.eval(f, star.Of)))
		} else {
			all.items = append(all.items, r.eval(f, item))
		}
	}
	if e.Bracket == '{' {
		return r.toSet(all)
	}
	return all
}

func (r *reader) comprehension(outer *frame, e *syntax.Comprehension) value {
	f, all, d, since := &frame{scope: r.newScope(outer.scope)}, r.newList(), r.newDict(), r.since
	var from func(clauses []syntax.Clause) flow
	from = func(clauses []syntax.Clause) flow {
		r.enter()
		defer r.leave()
		rest := func() flow { return from(clauses[1:]) }
		switch {
		case len(clauses) == 0 && e.Key != nil:
			r.put(d, r.eval(f, e.Key), r.eval(f, e.Item))
		case len(clauses) == 0:
			r.extend(all, r.newList(r.eval(f, e.Item)))
		case clauses[0].Target != nil:
			r.each(r.eval(f, clauses[0].Of), func(item value) flow {
				r.assign(f, clauses[0].Target, item)
				return rest()
			})
		default:
			if holds := truth(r.eval(f, clauses[0].Of)); holds == nil {
				r.either(rest, nothing)
			} else if holds == true {
				rest()
			}
		}
		return onward
	}
	from(e.Clauses)
	r.since = since
	switch {
	case e.Key != nil:
		return d
	case e.Bracket == '{':
		return r.toSet(all)
	}
	return all
}

func (r *reader) subscript(f *frame, e *syntax.Subscript) value {
	of := r.eval(f, e.Of)
	if slice, ok := e.Index.(*syntax.Slice); ok {
		if slice.Step != nil {
			return nil
		}
		return r.slice(of, r.eval(f, slice.Low), r.eval(f, slice.High))
	}
	index := r.eval(f, e.Index)
	switch of := of.(type) {
	case *dict:
		return r.entryOf(of, index)
	case *list:
		if at, ok := index.(int64); ok && !of.open && -int64(len(of.items)) <= at && at < int64(len(of.items)) {
			return of.items[(int(at)+len(of.items))%len(of.items)]
		}
	case external, *class, *generic, *typeAlias:
		if of == external("os.environ") {
			return nil
		}
		args := []value{index}
		if tuple, ok := index.(*list); ok {
			if args = r.items(tuple).items; tuple.open {
				args = append(args, nil)
			}
		}
		return &generic{origin: of, args: args, scope: f.scope}
	}
	return nil
}

// describe names an expression without any literal in it.
func describe(expression syntax.Expr) string {
	const longest = 8
	suffix := ""
	for range longest {
		switch e := expression.(type) {
		case *syntax.Name:
			return e.ID + suffix
		case *syntax.Attribute:
			expression, suffix = e.Of, "."+e.Name+suffix
		case *syntax.Call:
			expression, suffix = e.Func, "()"+suffix
		}
	}
	return "..."
}
