# METADATA
# title: Enum is very large
# description: >-
#   Every allowed value is sent with every request, although a call uses only one or a few.
#   A server with more than max_listed such tools gets one finding for all. Tools that reach no model do not count.
# custom:
#   id: W03
#   severity: low
#   traits: [not_graded]
#   remedy: >-
#     Switch off such a tool in your client unless you use it, or put the server behind
#     mcp-checkup serve --on-demand search --wrap.
#   next_step: Turn off the tools of {where} with huge enums
#   params: {max_values: 400, max_listed: 3}
package mcp.checks.large_enum

import data.mcp.lib
import data.mcp.weight

findings contains finding if {
	some server in input.servers
	some finding in weight.folded(server, listing(server), data.params.W03.max_listed)
}

listing(server) := {lib.on_tool(server, tool, enum.pointer, summary) |
	some tool in weight.loaded(server)
	some enum in tool.enums
	enum.size > data.params.W03.max_values

	# A tool that is served with fewer tokens than values has lost its schema.
	weight.tokens(tool) > enum.size
	summary := sprintf("%s has %d values (limit %v)", [label(enum.param), enum.size, data.params.W03.max_values])
}

label(param) := "an enum" if {
	param == ""
} else := param
