package pysource

import (
	"slices"
	"strings"
)

// runLister asks a low-level server for its tools.
func (r *reader) runLister(s *server, l lister) {
	r.at = l.at
	if fn, ok := l.handler.(*function); ok {
		r.usage[fn.def].wasted = 0
	}
	result := r.call(l.handler, unknownArguments())
	if page := recordOf(result, "mcp.ListToolsResult"); page != nil {
		result = page.args.keywords.get("tools")
	}
	tools := r.items(result)
	unreadable := func(tool value) bool { return toolCall(tool, l.at) == nil }
	switch {
	case len(tools.items) == 0 && tools.open || slices.ContainsFunc(tools.items, unreadable):
		r.gapAt(l.at, "", "What this handler lists cannot be worked out, so every Tool(...) in the source is listed in its place.")
		if !r.harvested {
			r.harvested = true
			r.callUncalled([]string{"Tool"})
		}
		for _, made := range r.toolCalls {
			tools.items = append(tools.items, made)
		}
		r.spend(len(tools.items))
	case tools.open:
		r.gapAt(l.at, "", "Which tools this handler lists depends on run-time data, so all that it may list are shown.")
	}
	for _, tool := range tools.items {
		if made := toolCall(tool, l.at); made != nil {
			r.addListed(s, made)
		}
	}
}

// buildModel turns Tool.model_validate({...}) and its like into the plain call, so that later edits reach the fields.
func (r *reader) buildModel(method external, args arguments) value {
	fields := r.newDict()
	switch given := args.optional(0, "obj").(type) {
	case *record:
		return unless(!given.of.within("mcp"), given)
	case none:
		r.update(fields, args.keywords)
	default:
		r.update(fields, given)
	}
	class := method[:strings.LastIndexByte(string(method), '.')]
	return unless(len(fields.keys) == 0, r.callExternal(class, arguments{keywords: fields, open: fields.open}))
}

// toolCall also takes a dictionary in the place of a Tool.
func toolCall(tool value, at Place) *record {
	if d, ok := tool.(*dict); ok {
		return &record{args: arguments{keywords: d, open: d.open}, at: at}
	}
	return recordOf(tool, "mcp.Tool")
}

func (r *reader) addListed(s *server, made *record) {
	name, guessed, known := r.toolName(made.args.keywords.get("name"))
	if !known {
		r.noteNameless(made.at)
		return
	}
	e := &entry{kind: toolEntry, name: name, fields: r.newDict(), at: made.at, guessed: guessed}
	e.setUnlessNone("title", made.args.optional(-1, "title"))
	e.setUnlessNone("description", made.args.optional(-1, "description"))
	schema, ok := made.args.optional(-1, "inputSchema", "input_schema").(*dict)
	if !ok {
		schema = newDict("type", "object").doubt("The input schema is built from run-time data.")
	}
	e.fields.set("inputSchema", schema)
	e.setUnlessNone("annotations", r.hints(made.args.optional(-1, "annotations")))
	s.entries = append(s.entries, e)
}
