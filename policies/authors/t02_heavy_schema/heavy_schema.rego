# METADATA
# title: Schema is heavy
# description: The structure of this schema is large, even without its descriptions. One within the margin passes.
# custom:
#   id: T02
#   severity: low
#   dimension: context_efficiency
#   remedy: Drop the parameters that are seldom set, and definitions that nothing refers to.
#   needs: [design]
#   params: {good_tokens: 550, bad_tokens: 900, margin: 0.25, points: 100, doubling_points: 100}
package mcp.checks.heavy_schema

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/input_schema", summary, points) if {
	some server in input.servers
	some tool in server.tools
	tokens := tool.design.bare_tokens
	tokens >= data.params.T02.good_tokens * (1 + data.params.T02.margin)
	share := authors.excess(tokens, data.params.T02.good_tokens, data.params.T02.bad_tokens)
	doublings := count([n | some n in [2, 4, 8, 16]; tokens >= n * data.params.T02.bad_tokens])
	points := (data.params.T02.points * share) + (data.params.T02.doubling_points * doublings)
	points > 0
	summary := sprintf("%d tokens without any description (free up to %v)", [tokens, data.params.T02.good_tokens])
}
