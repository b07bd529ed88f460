# METADATA
# title: Enum is big
# description: Every value is sent with every request, and the model reads them all to pick one.
# custom:
#   id: X04
#   severity: low
#   dimension: schema_hygiene
#   remedy: For a well-known set, such as country codes, name the standard and check the value on the server.
#   needs: [design]
#   params: {max_values: 100, points: 30}
package mcp.checks.big_enum

import data.mcp.authors
import data.mcp.lib

findings contains authors.on_tool(server, tool, big[0].pointer, summary, data.params.X04.points) if {
	some server in input.servers
	some tool in server.tools
	big := [enum | some enum in tool.enums; enum.size > data.params.X04.max_values]
	count(big) > 0
	sizes := [sprintf("%s has %d values", [enum.param, enum.size]) | some enum in big]
	summary := sprintf("%s (limit %v)", [lib.summarize(sizes, 3), data.params.X04.max_values])
}
