package pysource

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

type function struct {
	def        *syntax.Function
	scope      *scope
	defaults   []value // one for each parameter
	attributes *scope
	owner      *class    // in whose body it is defined
	kind       string    // "staticmethod", "classmethod", "property" or ""
	bound      []value   // self, and what functools.partial supplies
	wrapped    *function // set by functools.wraps
	doubt      string    // why it may not be what it seems, as the sentence of a Gap
}

// usage is what the calls of one def have done so far.
type usage struct {
	called        bool
	active, since int
	wasted        int // steps of calls that touched no server and gave nothing known
}

const (
	maxRecursion = 32
	maxWaste     = 50_000
)

// declaration returns the function whose signature counts, as inspect.signature finds it.
func (fn *function) declaration() *function { return cmp.Or(fn.wrapped, fn) }

func (fn *function) place() Place {
	declared := fn.declaration()
	return Place{declared.scope.module.file, declared.def.Line}
}

func (fn *function) boundTo(first ...value) *function {
	method := *fn
	method.bound = slices.Concat(fn.bound, first)
	return &method
}

func (r *reader) define(f *frame, def *syntax.Function) *function {
	fn := &function{def: def, scope: f.scope, owner: f.class, attributes: r.newScope(nil)}
	if f.class != nil {
		fn.scope = f.scope.parent
	}
	for _, parameter := range def.Parameters {
		fn.defaults = append(fn.defaults, r.eval(f, parameter.Default))
	}
	fn.attributes.names["__name__"], fn.attributes.names["__doc__"] = def.Name, r.docstring(def.Body)
	if r.usage[def] == nil {
		r.usage[def] = &usage{}
		r.functions = append(r.functions, fn)
	}
	return fn
}

func (r *reader) decorate(f *frame, decorators []syntax.Decorator, v value) value {
	evaluated := make([]value, len(decorators))
	for i, decorator := range decorators {
		evaluated[i] = r.eval(f, decorator.Value)
	}
	for i, decorator := range slices.Backward(evaluated) {
		r.at = Place{f.scope.module.file, decorators[i].Line}
		switch result := r.call(decorator, positional(v)); result.(type) {
		case nil, *record:
			if fn, ok := v.(*function); ok && recordOf(result, toolMakers...) == nil {
				veiled := *fn
				veiled.doubt = "The decorator " + describe(decorators[i].Value) + " cannot be followed, " +
					"so it is taken to keep the function's name, docstring and signature."
				v = &veiled
			} else if ok {
				v = result
			}
		default:
			v = result
		}
	}
	return v
}

func (r *reader) call(callee value, args arguments) value {
	r.enter()
	defer r.leave()
	switch c := originOf(callee).(type) {
	case *function:
		return r.callFunction(c, args)
	case *builtin:
		return c.call(args)
	case *class:
		return r.instantiate(c, args)
	case *instance:
		return r.call(r.attribute(c, "__call__"), args)
	case external:
		return r.callExternal(c, args)
	case nil, oneOf:
		r.noteEscape("", args)
	}
	return nil
}

func (r *reader) callFunction(fn *function, args arguments) value {
	used := r.usage[fn.def]
	// Recursion behind a test that cannot be decided would never end.
	if used.wasted > maxWaste || used.active > maxRecursion || used.active > 0 && used.since != r.since {
		abandon(args)
		return nil
	}
	at, since, outerSince, steps, effects := r.at, r.since, used.since, r.steps, r.effects
	used.called, used.since = true, r.since
	used.active++
	var result value
	defer func() {
		r.at, r.since, used.since = at, since, outerSince
		used.active--
		if r.effects == effects && (result == nil || result == none{} || isVague(result)) {
			used.wasted += r.steps - steps
		}
	}()
	f := &frame{scope: r.newScope(fn.scope)}
	args.positional = slices.Concat(fn.bound, args.positional)
	r.bindParameters(f.scope, fn, args)
	if fn.def.Yields {
		f.yielded = r.newList()
	}
	if r.block(f, fn.def.Body) == onward {
		r.give(f, none{})
	}
	if result = f.result; f.yielded != nil {
		result = f.yielded
	}
	return result
}

// abandon marks the containers that a call which is not followed could change.
func abandon(args arguments) {
	for _, arg := range args.positional {
		switch arg := arg.(type) {
		case *list:
			arg.open = true
		case *dict:
			arg.open = true
		}
	}
}
