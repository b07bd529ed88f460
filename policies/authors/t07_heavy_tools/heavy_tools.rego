# METADATA
# title: Many tools are heavy
# description: >-
#   A large share of the tools is heavy, with schema and descriptions together. The cause is mostly something that they
#   all repeat. The number of tools plays no part.
# custom:
#   id: T07
#   severity: low
#   dimension: context_efficiency
#   remedy: Say once, in the instructions, what the tools repeat, and drop the parameters that are seldom set.
#   needs: [design]
#   params: {good_tokens: 400, bad_tokens: 1000, free_share: 0.1, points: 55}
package mcp.checks.heavy_tools

import data.mcp.authors

findings contains {"server": server.name, "summary": summary, "points": points} if {
	limits := data.params.T07

	some server in input.servers
	heavy := [tool.tokens.anthropic | some tool in server.tools; tool.tokens.anthropic > limits.good_tokens]
	count(heavy) > 0
	share := sum([authors.excess(tokens, limits.good_tokens, limits.bad_tokens) | some tokens in heavy])

	# A few tools that are a little over leave nothing worth cutting.
	share >= min([1.5, count(server.tools) / 2])
	points := limits.points * ((share / count(server.tools)) - limits.free_share)
	points > 0
	summary := sprintf("%d of %d tools have more than %v tokens, and %v on average", [
		count(heavy), count(server.tools), limits.good_tokens, round(sum(heavy) / count(heavy)),
	])
}
