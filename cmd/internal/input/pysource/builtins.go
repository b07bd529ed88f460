package pysource

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func (r *reader) callBuiltin(name string, args arguments) value {
	first := args.at(0)
	switch name {
	case "str":
		out := &textBuilder{reader: r}
		out.add(printed(first), "")
		if out.partial && !isText(first) {
			return nil
		}
		return out.value()
	case "int":
		if text, ok := first.(string); ok {
			whole, err := strconv.ParseInt(text, 10, 64)
			return unless(err != nil, whole)
		}
		return calculate("//", first, int64(1))
	case "float":
		return calculate("*", first, 1.0)
	case "bool":
		return truth(first)
	case "len":
		if text, ok := first.(string); ok {
			return int64(utf8.RuneCountInString(text))
		}
		all := r.items(first)
		return unless(all.open, int64(len(all.items)))
	case "dict":
		d := r.newDict()
		r.dictMethod(d, "update", args)
		d.open = d.open || args.open
		return d
	case "staticmethod", "classmethod", "property":
		if fn, ok := first.(*function); ok {
			fn.kind = name
		}
		return first
	case "callable":
		return isCallable(first)
	case "isinstance":
		return r.isInstance(first, args.at(1))
	case "type":
		if self, ok := first.(*instance); ok {
			return self.class
		}
	case "getattr", "hasattr", "setattr":
		return r.reflect(name, args)
	case "map":
		return r.mapItems(args)
	case "sorted":
		return r.sorted(args)
	case "range":
		return r.numbers(args.positional)
	case "list", "tuple", "set", "frozenset", "reversed", "enumerate", "zip":
		return r.iterate(name, args)
	case "__import__":
		r.importByCall(args)
	case "exec":
		r.gap(loadsCode)
	}
	return nil
}

func (r *reader) iterate(name string, args arguments) value {
	all := r.items(args.at(0))
	all.open = all.open && (len(args.positional) > 0 || args.open)
	switch name {
	case "list", "tuple":
		// The order of a set differs from run to run.
		all.tuple, all.open, all.set = name == "tuple", all.open || all.set && len(all.items) > 1, false
	case "set", "frozenset":
		r.toSet(all)
	case "reversed":
		slices.Reverse(all.items)
	case "enumerate":
		start := args.optional(1, "start")
		if (start == none{}) {
			start = int64(0)
		}
		for i, item := range all.items {
			all.items[i] = r.newList(calculate("+", start, int64(i)), item)
		}
	case "zip":
		other := r.items(args.at(1))
		if all.open || other.open || len(args.positional) != 2 {
			return nil
		}
		all.items = all.items[:min(len(all.items), len(other.items))]
		for i, item := range all.items {
			all.items[i] = r.newList(item, other.items[i])
		}
	}
	return all
}

func (r *reader) mapItems(args arguments) value {
	if len(args.positional) != 2 {
		r.noteEscape("", args)
		return nil
	}
	all := r.newList()
	r.each(args.at(1), func(item value) flow {
		r.extend(all, r.newList(r.call(args.at(0), positional(item))))
		return onward
	})
	return all
}

// numbers evaluates range(). A long range stays unknown, because it is a loop of work and not of declarations.
func (r *reader) numbers(bounds []value) value {
	const longest = 256
	if len(bounds) == 1 {
		bounds = []value{int64(0), bounds[0]}
	}
	if len(bounds) != 2 {
		return nil
	}
	count, ok := calculate("-", bounds[1], bounds[0]).(int64)
	if !ok || count > longest {
		return nil
	}
	all := r.newList()
	for i := range count {
		r.spend(1)
		all.items = append(all.items, calculate("+", bounds[0], i))
	}
	return all
}

func (r *reader) reflect(action string, args arguments) value {
	of := args.at(0)
	name, known := plain(args.at(1)).(string)
	switch {
	case !known:
		return nil
	case action == "setattr":
		r.setAttribute(of, name, args.at(2))
		return none{}
	}
	found := r.attribute(of, name)
	// A function is the only value whose attributes are all known.
	fn, isFunction := of.(*function)
	missing := isFunction && fn.doubt == "" && fn.attributes.holder(name) == nil && name != "_" && !strings.HasPrefix(name, "__")
	switch {
	case action == "hasattr":
		return unless(!missing && (truth(found) == nil || is[*builtin](found)), !missing)
	case missing:
		return args.at(2)
	case found == nil:
		return r.anyOf(args.at(2))
	}
	return found
}

func isCallable(v value) value {
	switch v.(type) {
	case *function, *builtin, *class:
		return true
	case none, string, partial, *list, *dict:
		return false
	}
	return nil
}

func (r *reader) isInstance(v, of value) value {
	var own string
	switch v := v.(type) {
	case *instance:
		c, ok := of.(*class)
		return unless(!ok, slices.Contains(v.class.lineage, c))
	case string, partial:
		own = "builtins.str"
	case *dict:
		own = "builtins.dict"
	case *list:
		if own = "builtins.list"; v.set || v.tuple {
			return nil
		}
	case none, *function:
	case bool, int64, float64:
		return unless(!isNamed(of, "builtins.dict", "builtins.list", "builtins.str"), false)
	default:
		return nil
	}
	kind, ok := of.(external)
	return unless(!ok || !kind.within("builtins"), string(kind) == own)
}
