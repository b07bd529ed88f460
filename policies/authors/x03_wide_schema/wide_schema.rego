# METADATA
# title: Schema is wide
# description: >-
#   With this many parameters to fill in or guess at, a model sets some that it should not, and misses others.
#   One that is optional and described does not count.
# custom:
#   id: X03
#   severity: low
#   dimension: schema_hygiene
#   remedy: Describe the parameters, and make the rare ones optional.
#   needs: [design]
#   params: {max_params: 25, points: 50}
package mcp.checks.wide_schema

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/input_schema", summary, data.params.X03.points) if {
	some server in input.servers
	some tool in server.tools
	tool.design.arguments > data.params.X03.max_params
	width := count(required(tool) | {name | some name in tool.design.undocumented})
	width > data.params.X03.max_params
	summary := sprintf("has %d parameters that are required or not described (limit %v)", [
		width, data.params.X03.max_params,
	])
}

# The properties of a sole argument stand for the arguments.
required(tool) := {param.name | some param in tool.params; param.depth == depth; param.required} if {
	depth := {true: 2, false: 1}[count([param | some param in tool.params; param.depth == 1]) == 1]
}
