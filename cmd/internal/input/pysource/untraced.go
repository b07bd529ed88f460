package pysource

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// standIn returns what an unknown argument is, as far as its annotation tells servers from other things.
func (r *reader) standIn(annotation value) value {
	class, isExternal := originOf(annotation).(external)
	if c := classOf(originOf(annotation)); c != nil {
		if c.sample != nil && c.sample.server != nil {
			return c.sample
		}
		class = serverBase(c)
	}
	switch {
	case slices.Contains(serverClasses, class.short()):
		return r.likelyServer(class)
	case isExternal && !class.within("typing", "builtins"):
		return &record{of: class, args: unknownArguments()}
	}
	return nil
}

// likelyServer is the server for code that is handed one in a way that cannot be followed.
func (r *reader) likelyServer(class external) *server {
	r.spend(len(r.servers))
	for _, s := range r.servers {
		if class == "" || s.dialect == r.project.dialectOf(class) {
			return s
		}
	}
	if class == "" {
		class = "mcp.FastMCP"
	}
	return r.newServer(class)
}

// untracedMethod returns the method for "x.tool" and its like, where x is neither a known server nor another
// library's object. It returns nil in every other case.
func (r *reader) untracedMethod(e *syntax.Attribute, of value) value {
	if e.Name != "tool" && e.Name != "add_tool" && e.Name != "list_tools" {
		return nil
	}
	name := describe(e.Of)
	last := strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
	origin, isForeign := foreignOrigin(of)
	seemsServer := strings.Contains(last+strings.ToLower(string(origin)), "mcp") && !origin.within("mcp", "fastmcp") ||
		(of == nil || isForeign && !origin.within("mcp", "fastmcp") && !origin.within(otherFrameworks...)) &&
			(strings.Contains(last, "server") || last == "app")
	switch {
	case of != nil && (!isForeign || !seemsServer):
		return nil
	case !seemsServer:
		return &builtin{func(arguments) value {
			if e.Name != "list_tools" {
				r.gap("Whether " + name + " is an MCP server cannot be worked out, so what is added to it is not listed.")
			}
			return nil
		}}
	}
	assume := func(args arguments) value {
		r.gap("Where " + name + " comes from cannot be followed, so it is taken for an MCP server by its name.")
		return r.serverMethod(r.likelyServer(""), e.Name, args)
	}
	if e.Name == "list_tools" { // a client has it too, but only a server's result decorates
		return &builtin{func(args arguments) value {
			return &builtin{func(handler arguments) value { return r.call(assume(args), handler) }}
		}}
	}
	return &builtin{assume}
}

// foreignOrigin returns the name of something outside the source, or of what made it.
func foreignOrigin(v value) (origin external, isForeign bool) {
	if made, ok := v.(*record); ok {
		return made.of, true
	}
	origin, isForeign = v.(external)
	return origin, isForeign
}

// noteEscape leaves a Gap where a server is handed to code that is not followed, since that may add tools.
func (r *reader) noteEscape(callee external, args arguments) {
	if callee.within("mcp", "fastmcp", "uvicorn", "starlette", "logging", "inspect", "types") {
		return
	}
	for _, v := range slices.Concat(args.positional, r.valuesOf(args.keywords).items) {
		object, isInstance := v.(*instance)
		method, _ := v.(*builtin)
		if is[*server](v) || r.registrars[method] || isInstance && object.server != nil {
			r.gap("The server is handed to code that cannot be followed, which may add tools that are not listed.")
		}
	}
}
