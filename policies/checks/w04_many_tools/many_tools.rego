# METADATA
# title: Server has many tools
# description: >-
#   Models pick the wrong tool more often as the list grows, and each unused tool still costs tokens.
#   A server is reported if what one client offers of it passes both many_tools and many_tokens.
#   A max_tools above 0 takes their place, and limits the count alone.
# custom:
#   id: W04
#   severity: low
#   traits: [not_graded]
#   remedy: >-
#     Turn on only the tool sets that you use, in the server's options or in your client, or put the server behind
#     mcp-checkup serve --on-demand search --wrap.
#   next_step: Turn off the tools of {where} that you do not use
#   params: {many_tools: 60, many_tokens: 9000, max_tools: 0}
package mcp.checks.many_tools

import data.mcp.lib
import data.mcp.weight

findings contains {"server": server.name, "summary": summary} if {
	some server in input.servers
	[size, tokens, most] := max([[count(tools), cost, allowed] |
		some tools in offers(server)
		cost := sum([weight.tokens(tool) | some tool in tools])
		allowed := limit(cost, data.params.W04)
		count(tools) > allowed
	])
	summary := sprintf("%d tools (limit %v) cost %d tokens in each request", [size, most, tokens])
}

offers(server) := [weight.loaded(server)] if {
	count({client | client := server.tools[_].filtered_by[_]}) == 0
} else := [[tool | some tool in weight.loaded(server); not lib.is_filtered(tool, client)] |
	some client in server.clients
]

limit(tokens, params) := params.max_tools if {
	params.max_tools > 0
} else := params.many_tools if tokens > params.many_tokens
