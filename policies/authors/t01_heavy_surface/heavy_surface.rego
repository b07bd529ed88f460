# METADATA
# title: Surface is heavy
# description: >-
#   Every tool is sent with every request. Each description counts here at a flat rate, so that cutting it to nothing
#   gains nothing; only what a text has beyond the size of a manual is added. Of several phases the heaviest counts.
# custom:
#   id: T01
#   severity: low
#   traits: [not_graded]
#   dimension: context_efficiency
#   remedy: Drop or merge the tools that are seldom used, or load them on demand.
#   needs: [design]
#   params:
#     good_tokens: 1500
#     bad_tokens: 12000
#     description_tokens: 75
#     manual_tokens: 2000
#     points: 45
#     doubling_points: 10
package mcp.checks.heavy_surface

import data.mcp.authors

findings contains {"server": server.name, "summary": summary, "points": points} if {
	some server in input.servers
	tokens := max([weight(server, phase, data.params.T01) | some phase in server.design.phases])
	share := authors.excess(tokens, data.params.T01.good_tokens, data.params.T01.bad_tokens)
	doublings := count([n | some n in [2, 4, 8, 16, 32]; tokens >= n * data.params.T01.bad_tokens])
	points := (data.params.T01.points * share) + (data.params.T01.doubling_points * doublings)
	points > 0
	summary := sprintf("counts as %v tokens, with each description at a flat rate (free up to %v)", [
		tokens,
		data.params.T01.good_tokens,
	])
}

weight(server, phase, rates) := sum([
	phase.bare_tokens,
	phase.tools * rates.description_tokens,
	max([0, object.get(server, ["other_tokens", "instructions"], 0) - rates.manual_tokens]),
	sum([max([0, (tool.tokens.anthropic - tool.design.bare_tokens) - rates.manual_tokens]) |
		some tool in server.tools
		phase.name in object.get(tool, "phases", [""])
	]),
])
