package pysource

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/docstring"
)

// keepSignature lists decorators that are known to leave a function's declaration as it is.
var keepSignature = strings.Fields(`functools.lru_cache functools.cache pydantic.validate_call tenacity.retry
	typing.final typing.override typing.no_type_check abc.abstractmethod`)

// callExternal imitates the few library functions that declarations are built with, and records any other call.
func (r *reader) callExternal(callee external, args arguments) value {
	first := args.at(0)
	switch name := callee.short(); {
	case slices.Contains(serverClasses, name):
		s := r.newServer(callee)
		r.configure(s, args)
		return s
	case callee == "os.getenv" || callee == "os.environ.get":
		if r.unconfigured {
			return args.optional(1, "default")
		}
		return r.anyOf(args.optional(1, "default"))
	case callee.within("builtins"):
		return r.callBuiltin(strings.TrimPrefix(name, "builtins."), args)
	case slices.Contains(keepSignature, name):
		return asDecorator(args, func(v value) value { return v })
	}
	switch callee.short() {
	case "dataclasses.dataclass", "pydantic.dataclass":
		return asDecorator(args, func(v value) value {
			if c, ok := v.(*class); ok {
				c.dataclass = true
			}
			return v
		})
	case "textwrap.dedent":
		return r.convertText(first, docstring.Dedent)
	case "inspect.cleandoc":
		return r.convertText(first, docstring.Clean)
	case "inspect.getdoc":
		return r.getdoc(first)
	case "inspect.isroutine", "inspect.isfunction":
		return unless(is[*class](first), isCallable(first))
	case "typing.cast", "typing.NewType":
		return args.at(1)
	case "typing.get_args":
		if literal, ok := first.(*generic); ok && nameOf(literal) == "typing.Literal" {
			return r.newList(slices.Clone(literal.args)...)
		}
	case "copy.deepcopy", "copy.copy":
		return r.deepCopy(first)
	case "functools.wraps":
		return &builtin{func(inner arguments) value { return r.wrap(inner.at(0), first) }}
	case "functools.update_wrapper":
		return r.wrap(first, args.at(1))
	case "functools.partial":
		return r.partialCall(args)
	case "functools.cached_property":
		return r.callBuiltin("property", args)
	case "importlib.import_module":
		return r.importByCall(args)
	case "importlib.spec_from_file_location", "importlib.SourceFileLoader", "runpy.run_path", "runpy.run_module":
		r.gap(loadsCode)
	case "mcp.model_validate", "mcp.model_construct":
		return r.buildModel(callee, args)
	case "asyncio.run":
		return first
	case "anyio.run":
		return r.call(first, unknownArguments())
	case "fastmcp.from_openapi", "fastmcp.from_fastapi", "fastmcp.as_proxy",
		"fastmcp.create_proxy", "fastmcp.FastMCPProxy", "fastapi_mcp.FastApiMCP":
		r.gap("This server takes tools from an API description or another server at run time, and they are not listed.")
		return r.newServer("fastmcp.FastMCP")
	case "fastmcp.tool":
		return r.standaloneTool(callee, args)
	}
	r.noteEscape(callee, args)
	made := &record{callee, args, r.at}
	if callee.short() == "mcp.Tool" {
		r.toolCalls = append(r.toolCalls, made)
	}
	return made
}

// asDecorator serves both @decorator and @decorator(options).
func asDecorator(args arguments, apply func(value) value) value {
	switch first := args.at(0).(type) {
	case *function, *class:
		return apply(first)
	}
	return &builtin{func(inner arguments) value { return apply(inner.at(0)) }}
}

func (r *reader) convertText(v value, convert func(string) string) value {
	text, whole, ok := textOf(v)
	if !ok {
		return unless(v != none{}, v)
	}
	r.spend(len(text) / 4)
	return asText(convert(text), whole)
}

func (r *reader) wrap(wrapper, wrapped value) value {
	outer, ok := wrapper.(*function)
	inner, known := wrapped.(*function)
	if !ok {
		return nil
	}
	if !known {
		outer.attributes.names["__name__"], outer.attributes.names["__doc__"], outer.attributes.names["__signature__"] = nil, nil, nil
		return outer
	}
	r.spend(len(inner.attributes.names))
	maps.Copy(outer.attributes.names, inner.attributes.names)
	declared := *inner.declaration()
	if inner.wrapped != nil {
		declared.bound = slices.Concat(declared.bound, inner.bound)
	}
	outer.wrapped, outer.doubt = &declared, cmp.Or(outer.doubt, inner.doubt)
	return outer
}

func (r *reader) partialCall(args arguments) value {
	if len(args.positional) == 0 {
		return nil
	}
	if fn, ok := args.at(0).(*function); ok && len(args.keywords.keys) == 0 {
		r.spend(len(fn.bound))
		applied := fn.boundTo(args.positional[1:]...)
		applied.doubt = "The function is wrapped in functools.partial, and the name and docstring of the original are shown."
		return applied
	}
	return &builtin{func(later arguments) value {
		keywords := r.merged(args.keywords, later.keywords)
		all := arguments{slices.Concat(args.positional[1:], later.positional), keywords, args.open || later.open}
		r.spend(len(all.positional))
		return r.call(args.at(0), all)
	}}
}
