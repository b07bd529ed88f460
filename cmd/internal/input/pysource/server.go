package pysource

import (
	"slices"
	"strings"
)

var serverClasses = strings.Fields("mcp.FastMCP mcp.MCPServer mcp.Server fastmcp.FastMCP")

type server struct {
	dialect    dialect
	at         Place
	born       int
	attributes *scope
	entries    []*entry
	listers    []lister
	mounts     []mount
	mounted    bool
}

// lister is the handler of tools/list in a low-level server.
type lister struct {
	handler value
	at      Place
}

type mount struct {
	child  *server
	prefix value
	names  value // new names for some of its tools
}

func serverBase(c *class) external {
	for _, base := range c.foreign {
		if isNamed(base, serverClasses...) {
			return originOf(base).(external)
		}
	}
	return ""
}

func (r *reader) newServer(class external) *server {
	s := &server{dialect: r.project.dialectOf(class), at: r.at, born: r.tick(), attributes: r.newScope(nil)}
	r.servers = append(r.servers, s)
	r.effects++
	return s
}

func (r *reader) configure(s *server, args arguments) {
	second := 1
	if s.dialect == sdk2 || args.keywords.has("version") {
		second = -1
	}
	s.attributes.names["name"] = args.optional(0, "name")
	s.attributes.names["instructions"] = args.optional(second, "instructions")
	if handler, passed := args.find(-1, "on_list_tools"); passed {
		s.listers = append(s.listers, lister{handler, r.at})
	}
	if args.keywords.gives("tools") {
		r.each(args.keywords.get("tools"), func(tool value) flow {
			r.addTool(s, tool, positional())
			return onward
		})
	}
	if args.keywords.gives("middleware") {
		r.each(args.keywords.get("middleware"), func(middleware value) flow {
			r.noteMiddleware(middleware)
			return onward
		})
	}
	if _, passed := args.find(-1, "providers", "transforms", "tool_transformations", "include_tags", "exclude_tags"); passed {
		r.gap(changesTools)
	}
}

const changesTools = "The server is told here to add, hide or change tools at run time, so its list may differ."

// listingMiddleware are FastMCP's own classes that add tools to a list or take some out.
var listingMiddleware = strings.Fields(
	"fastmcp.ToolInjectionMiddleware fastmcp.PromptToolMiddleware fastmcp.ResourceToolMiddleware fastmcp.AuthMiddleware")

func (r *reader) noteMiddleware(middleware value) {
	changesList := true // what is not known may do anything
	switch middleware := middleware.(type) {
	case *instance:
		_, changesList = r.inherited(middleware.class, middleware.class.lineage, "on_list_tools").(*function)
	case *record:
		changesList = !middleware.of.within("fastmcp", "mcp") || slices.Contains(listingMiddleware, middleware.of.short())
	}
	if changesList {
		r.gap("This middleware may add, hide or change tools, so the server's list may differ.")
	}
}

func (r *reader) noteOverrides(c *class) {
	for _, name := range []string{"list_tools", "_list_tools", "_list_tools_mcp", "_mcp_list_tools", "get_tools"} {
		if fn, ok := r.inherited(c, c.lineage, name).(*function); ok {
			r.gapAt(fn.place(), "", "The server's class lists tools in its own way, so its list may differ.")
		}
	}
}

func (r *reader) serverAttribute(s *server, name string) value {
	if v, found := s.attributes.names[name]; found {
		return v
	}
	switch name {
	case "_mcp_server", "_lowlevel_server", "local_provider":
		return s
	case "_tool_manager":
		return toolTable{s}
	case "request_handlers":
		r.gap(editsTable)
		return nil
	case "tool", "add_tool", "prompt", "add_prompt", "resource", "add_resource", "list_tools", "add_request_handler",
		"mount", "import_server", "remove_tool", "__init__",
		"disable", "enable", "add_middleware", "add_transform", "add_provider", "add_tool_transformation":
		return method(s, name, r.serverMethod)
	}
	return nil
}

func (r *reader) serverMethod(s *server, name string, args arguments) value {
	r.effects++
	switch name {
	case "__init__":
		r.configure(s, args)
	case "tool":
		return registrar(args, func(fn value, options arguments) { r.addTool(s, fn, options) })
	case "prompt":
		return registrar(args, func(fn value, options arguments) { r.addPrompt(s, fn, options) })
	case "resource":
		return registrar(args, func(fn value, options arguments) { r.addResource(s, fn, options) })
	case "add_tool":
		r.addTool(s, args.optional(0, "fn", "tool"), args.withoutFirst())
	case "add_prompt", "add_resource":
		r.gap("A prompt or resource is added as an object, and is not listed.")
	case "list_tools":
		return &builtin{func(inner arguments) value {
			s.listers = append(s.listers, lister{inner.at(0), r.at})
			return inner.at(0)
		}}
	case "add_request_handler":
		if args.at(0) == "tools/list" {
			s.listers = append(s.listers, lister{args.at(len(args.positional) - 1), r.at})
		}
	case "mount", "import_server":
		r.mount(s, args)
	case "add_middleware":
		r.noteMiddleware(args.optional(0, "middleware"))
	case "remove_tool":
		r.removeTool(s, args.optional(0, "name"))
	default:
		r.gap(changesTools)
	}
	return nil
}

func (a arguments) withoutFirst() arguments {
	a.positional = a.positional[min(1, len(a.positional)):]
	return a
}

// registrar serves @server.tool, server.tool(fn, ...) and @server.tool(...) alike.
func registrar(args arguments, add func(fn value, options arguments)) value {
	first, passed := args.find(0, "name_or_fn")
	if !isText(first) && first != nil && (first != none{}) {
		add(first, args.withoutFirst())
		return first
	}
	if passed && first == nil {
		add(nil, args) // either a function or a name; in both cases a Gap
	}
	return &builtin{func(inner arguments) value {
		add(inner.at(0), args)
		return inner.at(0)
	}}
}

func (r *reader) mount(parent *server, args arguments) {
	child, prefix := args.optional(0, "server"), args.optional(1, "namespace", "prefix")
	if is[string](child) { // the prefix comes first
		child, prefix = args.at(1), child
	}
	if object, ok := child.(*instance); ok && object.server != nil {
		child = object.server
	}
	if s, ok := child.(*server); ok && s != parent {
		s.mounted, parent.mounts = true, append(parent.mounts, mount{s, prefix, args.keywords.get("tool_names")})
	} else {
		r.gap("A server that is not in the source is mounted here, and its tools are not listed.")
	}
}

func (r *reader) removeTool(s *server, name value) {
	if !is[string](plain(name)) || r.uncertainFor(s.born) {
		r.gap(changesTools)
		return
	}
	r.spend(len(s.entries))
	s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return e.kind == toolEntry && e.name == plain(name) })
}
