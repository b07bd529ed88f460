package pysource

// toolTable is a server's private _tool_manager, through which code edits tools after adding them.
type toolTable struct{ server *server }

const editsTable = "The code reaches into the framework's own table of tools, so the definitions served may differ."

func (r *reader) tableAttribute(table toolTable, name string) value {
	if name == "add_tool" || name == "remove_tool" {
		return r.serverAttribute(table.server, name)
	}
	r.gap(editsTable)
	tools := r.newDict()
	for _, e := range table.server.entries {
		if e.kind == toolEntry {
			r.put(tools, e.name, e)
		}
	}
	switch name {
	case "_tools":
		return tools
	case "get_tool":
		return r.attribute(tools, "get")
	case "list_tools":
		return r.attribute(tools, "values")
	}
	return nil
}

func (r *reader) entryAttribute(e *entry, name string) value {
	switch name {
	case "name":
		return e.name
	case "description":
		return e.fields.get(name)
	case "parameters":
		r.editEntry(e, name, nil)
	}
	return nil
}

// editEntry follows a new description, and gives up on the schema.
func (r *reader) editEntry(e *entry, name string, v value) {
	if schema, ok := e.fields.get("inputSchema").(*dict); ok && name == "parameters" {
		schema.doubt("The input schema is edited after the tool is added, and is shown as it was before.")
	}
	if name == "description" {
		r.put(e.fields, name, v)
	}
}
