# METADATA
# title: Parameters have no description
# description: >-
#   The model must guess their format, unit and meaning. A line such as "limit: …" in the tool's description counts.
#   A parameter passes if it is a switch, its name is plain, its values are listed, or its own properties are described.
# custom:
#   id: X01
#   severity: low
#   dimension: schema_hygiene
#   remedy: Describe each parameter, with its format or an example.
#   needs: [design]
#   params:
#     plain_names: [id, ids, name, names, number, owner, repo, path, paths, file, url, email, title, body, content,
#       text, message, comment, description, sql, branch, sheet, limit, page, source, destination,
#       key, slug, urls, prompt, labels, tags]
#     points: 100
package mcp.checks.undocumented_params

import data.mcp.authors
import data.mcp.lib

findings contains authors.on_tool(server, tool, "/input_schema", summary, data.params.X01.points * share) if {
	some server in input.servers
	some tool in server.tools
	authors.knows(tool, "input_schema")
	names := [name | some name in tool.design.undocumented; not is_evident(tool, name)]
	count(names) > 0
	share := count(names) / tool.design.arguments
	summary := sprintf("undocumented: %s", [lib.summarize(names, 6)])
}

# The last word says what it is, as in issue_number and projectId.
is_evident(_, name) if {
	words := regex.split(`[-_. ]`, lower(regex.replace(name, `([a-z])([A-Z])`, "${1}_$2")))
	words[count(words) - 1] in data.params.X01.plain_names
}

is_evident(tool, name) if {
	some param in tool.params
	param.name == name
	param.type == "boolean"
}

is_evident(tool, name) if {
	some enum in tool.enums
	enum.param == name
}

is_evident(tool, name) if {
	some wrapper in tool.params
	wrapper.name == name
	some inner in tool.params
	inner.description != ""
	startswith(inner.pointer, concat("", [wrapper.pointer, "/"]))
}
