# METADATA
# title: Tool's tokens are wasted
# description: >-
#   A tool that the model cannot choose or call is paid for in every request, and gives nothing back. However light it
#   is, it is not efficient. One finding names them all, once they are a large share of the server.
#   A missing description is left to D01.
# custom:
#   id: T06
#   severity: low
#   dimension: context_efficiency
#   remedy: Fix what D02 or X06 says of them, or remove them.
#   needs: [design]
#   params: {min_share: 0.2, points: 70}
package mcp.checks.wasted_tool

import data.mcp.authors
import data.mcp.lib

findings contains {"server": server.name, "summary": summary, "points": data.params.T06.points * share} if {
	some server in input.servers
	names := [tool.name | some tool in server.tools; is_wasted(tool)]
	count(names) > 0
	share := count(names) / count(server.tools)
	share >= data.params.T06.min_share
	summary := sprintf("%d of %d tools do not say what they are for, or what they take: %s", [
		count(names), count(server.tools), lib.summarize(names, 4),
	])
}

is_wasted(tool) if {
	authors.is_described(tool)
	authors.says_nothing(tool.design)
}

is_wasted(tool) if {
	authors.knows(tool, "input_schema")
	authors.hides_arguments(tool)
}
