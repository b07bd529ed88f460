# METADATA
# title: Schema is deeply nested
# description: Models make more mistakes in nested arguments. References are followed.
# custom:
#   id: X02
#   severity: low
#   dimension: schema_hygiene
#   remedy: Flatten the arguments, or take an id in place of a whole object.
#   needs: [design]
#   params: {max_depth: 8, points: 60}
package mcp.checks.deep_schema

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/input_schema", summary, data.params.X02.points) if {
	some server in input.servers
	some tool in server.tools
	tool.design.depth > data.params.X02.max_depth
	summary := sprintf("its input nests %d levels deep (limit %v)", [tool.design.depth, data.params.X02.max_depth])
}
