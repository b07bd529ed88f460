package pysource

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/docstring"
)

// entryKind is the name of a list in an inventory.
type entryKind string

const (
	toolEntry     entryKind = "tools"
	promptEntry   entryKind = "prompts"
	resourceEntry entryKind = "resources"
	templateEntry entryKind = "resource_templates"
)

// entry is something that a server lists.
type entry struct {
	kind   entryKind
	name   string
	fields *dict // its definition after the name
	at     Place
	notes  []string // sentences for Gaps

	guessed      bool // the name is only the known part of one
	titledByName bool // the final name, with the prefix of any mount
}

// toolMakers turn a function into an object for add_tool.
var toolMakers = []string{"fastmcp.from_function", "mcp.from_function"}

const namelessTool = "A tool is not listed, because its name depends on run-time data."

// standaloneTool is fastmcp's @tool, which leaves its options on the function for add_tool.
func (r *reader) standaloneTool(maker external, args arguments) value {
	return registrar(args, func(fn value, options arguments) {
		r.setAttribute(fn, "__fastmcp__", &record{maker, options, r.at})
	})
}

// newEntry returns nil, with a Gap, unless the function and the name are known.
func (r *reader) newEntry(s *server, kind entryKind, callee, name value) (*entry, *function) {
	fn, ok := callee.(*function)
	if !ok {
		r.gap("What is added to the server here is not listed, because its function cannot be worked out.")
		return nil, nil
	}
	if truth(name) == false {
		name = fn.attributes.names["__name__"]
	}
	e := &entry{kind: kind, fields: r.newDict(), at: fn.place()}
	if e.name, e.guessed, ok = r.toolName(name); !ok {
		if kind == toolEntry {
			r.noteNameless(e.at)
		} else {
			r.gapAt(e.at, "", "A prompt or resource is not listed, because its name depends on run-time data.")
		}
		return nil, nil
	}
	if fn.doubt != "" {
		e.notes = append(e.notes, fn.doubt)
	}
	if r.uncertainFor(s.born) {
		e.notes = append(e.notes, "It is added under a condition that is decided at run time, and is listed as if that holds.")
	}
	s.entries = append(s.entries, e)
	return e, fn
}

func (e *entry) setUnlessNone(key string, v value) {
	if (v != none{}) {
		e.fields.set(key, v)
	}
}

func (r *reader) addTool(s *server, callee value, options arguments) {
	if made := recordOf(callee, toolMakers...); made != nil {
		callee, options = made.args.optional(0, "fn"), made.args.withoutFirst()
	} else if fn, ok := callee.(*function); ok && len(options.keywords.keys) == 0 {
		if left := recordOf(fn.attributes.names["__fastmcp__"], "fastmcp.tool"); left != nil {
			options = left.args
		}
	}
	enabled, _ := options.find(-1, "enabled")
	if enabled == false {
		return
	}
	e, fn := r.newEntry(s, toolEntry, callee, options.optional(0, "name", "name_or_fn"))
	if e == nil {
		return
	}
	if truth(enabled) == nil && options.keywords.has("enabled") {
		e.notes = append(e.notes, "Whether it is enabled is decided at run time, and it is listed as if it is.")
	}
	hints := r.hints(options.optional(-1, "annotations"))
	title := options.optional(1, "title")
	if d, ok := hints.(*dict); ok && (title == none{}) && s.dialect >= fastmcp2 && d.has("title") {
		title = d.get("title")
	}
	e.titledByName = title == none{} && s.dialect == fastmcp4
	e.setUnlessNone("title", title)
	described := r.describeFunction(s, e, fn, options.optional(2, "description"))
	schema := newDict("type", "object").doubt(schemaTooLarge)
	r.attempt(func() { schema = r.signatureSchema(s.dialect, fn, described, options.optional(-1, "exclude_args")) })
	e.fields.set("inputSchema", schema)
	e.setUnlessNone("annotations", hints)
}

// describeFunction sets the description, and returns those that the framework takes from the docstring for parameters.
func (r *reader) describeFunction(s *server, e *entry, fn *function, given value) (parameters map[string]string) {
	doc := fn.attributes.names["__doc__"]
	if s.dialect >= fastmcp2 {
		doc = r.getdoc(fn)
	} else if (doc == none{}) {
		doc = ""
	}
	if text, whole, ok := textOf(doc); ok && s.dialect >= fastmcp3Sections {
		r.spend(len(text) / 4)
		parse := docstring.ParseAsFastMCP4
		if s.dialect == fastmcp3Sections {
			parse = docstring.ParseAsFastMCP3
		}
		parsed := parse(text)
		if doc, parameters = asText(parsed.Description, whole), parsed.Parameters; parsed.Description == "" {
			doc = none{}
		}
		if parsed.Description != text && r.project.fastmcp == nil {
			r.gapAt(s.at, "", "No lock file or requirement names the version of fastmcp, so docstrings are split as version 4 does it.")
		}
	}
	switch {
	case truth(given) == true || is[partial](given):
		doc = given
	case truth(given) == nil: // if it turns out empty, the docstring is served
		doc = r.anyOf(r.prose(given), doc)
	}
	e.setUnlessNone("description", doc)
	return parameters
}

var hintOrder = []string{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}

// hints returns ToolAnnotations, or a dictionary of them, in wire form.
func (r *reader) hints(v value) value {
	given, ok := v.(*dict)
	if made := recordOf(v, "mcp.ToolAnnotations", "fastmcp.ToolAnnotations"); made != nil {
		given, ok = made.args.keywords, true
	}
	if !ok {
		return unless(v != none{}, v)
	}
	hints := r.newDict()
	hints.open = given.open
	for _, name := range hintOrder {
		if hint, passed := (arguments{keywords: given}).find(-1, name, snakeCase(name)); passed && (hint != none{}) {
			hints.set(name, hint)
		}
	}
	return hints
}

func (r *reader) addPrompt(s *server, callee value, options arguments) {
	e, fn := r.newEntry(s, promptEntry, callee, options.optional(0, "name"))
	if e == nil {
		return
	}
	e.setUnlessNone("title", options.optional(1, "title"))
	described := r.describeFunction(s, e, fn, options.optional(2, "description"))
	schema, all := r.signatureSchema(s.dialect, fn, described, none{}), r.newList()
	properties, required := schema.get("properties").(*dict), r.items(schema.get("required")).items
	for _, name := range properties.keys {
		r.spend(len(required))
		argument := newDict("name", name)
		if property := properties.get(name).(*dict); property.has("description") {
			argument.set("description", property.get("description"))
		}
		argument.set("required", slices.Contains(required, name))
		all.items = append(all.items, argument)
	}
	e.fields.set("arguments", all)
}

func (r *reader) addResource(s *server, callee value, options arguments) {
	e, fn := r.newEntry(s, resourceEntry, callee, options.optional(-1, "name"))
	if e == nil {
		return
	}
	e.setUnlessNone("title", options.optional(-1, "title"))
	uri, key := options.optional(0, "uri"), "uri"
	if text, _ := uri.(string); strings.Contains(text, "{") {
		e.kind, key = templateEntry, "uriTemplate"
	}
	e.fields.set(key, uri)
	r.describeFunction(&server{dialect: min(s.dialect, fastmcp3)}, e, fn, options.optional(-1, "description"))
	e.fields.set("mimeType", "text/plain")
	e.setUnlessNone("mimeType", options.optional(-1, "mime_type"))
}
