# METADATA
# title: Server has many tools
# description: >-
#   Models pick the wrong tool more often as the list grows, and each unused tool still costs tokens.
#   Tools that reach no model do not count.
# custom:
#   id: W04
#   severity: low
#   traits: [not_graded]
#   remedy: >-
#     Turn on only the tool sets that you use, in the server's options or in your client, or put the server behind
#     mcp-checkup serve --on-demand search --wrap.
#   params: {max_tools: 60}
package mcp.checks.many_tools

import data.mcp.weight

findings contains {"server": server.name, "summary": summary} if {
	some server in input.servers
	tools := weight.loaded(server)
	count(tools) > data.params.W04.max_tools
	summary := sprintf(
		"%d tools (limit %v) cost %d tokens in each request",
		[count(tools), data.params.W04.max_tools, sum([weight.tokens(tool) | some tool in tools])],
	)
}
