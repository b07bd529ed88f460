# METADATA
# title: Schema is wide
# description: With this many parameters a model sets some that it should not, and misses others.
# custom:
#   id: X03
#   severity: low
#   dimension: schema_hygiene
#   remedy: Give the rare options defaults on the server, or split the tool by use.
#   needs: [design]
#   params: {max_params: 25, points: 50}
package mcp.checks.wide_schema

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/input_schema", summary, data.params.X03.points) if {
	some server in input.servers
	some tool in server.tools
	width := tool.design.arguments
	width > data.params.X03.max_params
	summary := sprintf("has %d parameters (limit %v)", [width, data.params.X03.max_params])
}
