package pysource

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

type arguments struct {
	positional []value
	keywords   *dict
	open       bool // more may be passed
}

func positional(values ...value) arguments { return arguments{positional: values, keywords: newDict()} }

func unknownArguments() arguments { return arguments{keywords: newDict(), open: true} }

func (a arguments) at(index int) value {
	if index >= 0 && index < len(a.positional) {
		return a.positional[index]
	}
	return nil
}

// find looks for an argument by position, or -1, and by its spellings as a keyword.
func (a arguments) find(index int, names ...string) (v value, passed bool) {
	for _, name := range names {
		if a.keywords.has(name) {
			return a.keywords.get(name), true
		}
	}
	return a.at(index), index >= 0 && index < len(a.positional)
}

// optional gives None for an argument that is certainly not passed.
func (a arguments) optional(index int, names ...string) value {
	if v, passed := a.find(index, names...); passed || a.open {
		return v
	}
	return none{}
}

func (r *reader) arguments(f *frame, written []syntax.Argument) arguments {
	args := arguments{keywords: r.newDict()}
	for _, argument := range written {
		switch v := r.eval(f, argument.Value); argument.Name {
		case "":
			if !args.open {
				args.positional = append(args.positional, v)
			}
		case "*":
			if all := r.items(v); all.open || args.open {
				args.open = true
			} else {
				args.positional = append(args.positional, all.items...)
			}
		case "**":
			r.update(args.keywords, v)
			args.open = args.open || args.keywords.open
		default:
			args.keywords.set(argument.Name, v)
		}
	}
	return args
}

func (r *reader) bindParameters(s *scope, fn *function, args arguments) {
	r.spend(len(fn.def.Parameters) + len(args.positional))
	if fn.owner != nil {
		s.names["__class__"], s.names["<self>"] = fn.owner, args.at(0)
	}
	for i, parameter := range fn.def.Parameters {
		if parameter.KeywordOnly {
			s.names[parameter.Name] = r.parameterValue(fn, i, -1, args)
			continue
		}
		switch parameter.Stars {
		case 0:
			s.names[parameter.Name] = r.parameterValue(fn, i, i, args)
		case 1:
			rest := r.newList(slices.Clone(args.positional[min(i, len(args.positional)):])...)
			rest.open, rest.tuple = args.open, true
			s.names[parameter.Name] = rest
		}
	}
	if last := len(fn.def.Parameters) - 1; last >= 0 && fn.def.Parameters[last].Stars == 2 {
		rest := r.newDict()
		for _, key := range args.keywords.keys {
			if name, _ := key.(string); s.holder(name) != s {
				r.put(rest, key, args.keywords.get(key))
			}
		}
		rest.open = args.open
		s.names[fn.def.Parameters[last].Name] = rest
	}
}

func (r *reader) parameterValue(fn *function, index, position int, args arguments) value {
	parameter := fn.def.Parameters[index]
	v, passed := args.find(position, parameter.Name)
	switch {
	case !passed && !args.open && parameter.Default != nil && fn.doubt == "":
		return fn.defaults[index]
	case v == nil && parameter.Annotation != nil:
		v = r.standIn(r.annotation(fn.scope, parameter.Annotation))
	}
	if text, ok := fn.defaults[index].(string); ok && r.unconfigured && (v == nil || isVague(v)) {
		return text
	} else if v == nil && !passed {
		return r.anyOf(fn.defaults[index])
	}
	return v
}
