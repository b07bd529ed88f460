# METADATA
# title: Tool could be a resource
# description: >-
#   It only reads, and needs no argument. A resource costs no tokens until it is attached, but not every client lets
#   the model read one, so this costs no points.
# custom:
#   id: C03
#   severity: low
#   traits: [not_graded]
#   dimension: surface_redundancy
#   remedy: Offer it as a resource if people, more than the model, decide when it is needed.
#   needs: [design]
#   params:
#     selectors: [id, ids, uuid, guid, key, slug, ref, name, model, session, dataset, query, filter, search, path, url]
package mcp.checks.resource

import data.mcp.lib

findings contains lib.on_tool(server, tool, "/name", summary) if {
	some server in input.servers
	some tool in server.tools
	tool.design.effect == "read"
	tool.design.action in {"get", "list"}
	tool.input_schema.type == "object"
	count(tool.params) <= 2
	every param in tool.params {
		not param.required
		not selects(param.name)
	}
	summary := {true: "reads, and takes no argument", false: "reads, and needs no argument"}[count(tool.params) == 0]
}

selector := sprintf(`(?i)(^|[^a-z])(%s)($|[^a-z])`, [concat("|", data.params.C03.selectors)])

selects(name) if regex.match(selector, regex.replace(name, `([a-z])([A-Z])`, "${1}_$2"))
