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
	count(tool.design.undocumented) > 0
	evident := evident_names(tool)
	names := [name | some name in tool.design.undocumented; not name in evident; not is_plain(name)]
	count(names) > 0
	share := count(names) / tool.design.arguments
	summary := sprintf("undocumented: %s", [lib.summarize(names, 6)])
}

# The last word says what it is, as in issue_number and projectId.
is_plain(name) if {
	words := regex.split(`[-_. ]`, lower(regex.replace(name, `([a-z])([A-Z])`, "${1}_$2")))
	words[count(words) - 1] in data.params.X01.plain_names
}

# A switch, a choice, and a wrapper of documented parameters need no words.
evident_names(tool) := (switches | choices) | wrappers if {
	switches := {param.name | some param in tool.params; param.type == "boolean"}
	choices := {enum.param | some enum in tool.enums}
	described := {param.pointer | some param in tool.params; param.description != ""}
	around := {substring(pointer, 0, end) | some pointer in described; some end in indexof_n(pointer, "/")}
	wrappers := {param.name | some param in tool.params; param.pointer in around}
}
