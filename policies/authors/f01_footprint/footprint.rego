# METADATA
# title: Footprint is large
# description: The tools are sent with every request. Of several phases the heaviest counts.
# custom:
#   id: F01
#   severity: medium
#   layer: footprint
#   remedy: Split the tools into sets that users turn on, drop those that are seldom used, and shorten the heaviest.
#   needs: [design]
#   params:
#     tokens: {yellow: 10000, orange: 12000, red: 16000}
#     tools: {yellow: 70, red: 75}
package mcp.checks.footprint

findings contains {"server": server.name, "summary": summary, "evidence": evidence, "band": band} if {
	some server in input.servers
	tokens := max([phase.tokens | some phase in server.design.phases])
	tools := max([phase.tools | some phase in server.design.phases])
	passed := [[rank, unit, limit, name] |
		some unit, amount in {"tokens": tokens, "tools": tools}
		some rank, name in ["green", "yellow", "orange", "red"]
		limit := data.params.F01[unit][name]
		amount > limit
	]
	[_, worst_unit, worst_limit, band] := max(passed)
	summary := sprintf("has %d tokens in %d tools (%s above %v %s)", [tokens, tools, upper(band), worst_limit, worst_unit])
	evidence := sprintf("%d %s too many for a better band; %s", [
		ceil({"tokens": tokens, "tools": tools}[worst_unit] - worst_limit), worst_unit, heaviest(server),
	])
}

heaviest(server) := concat(", ", [sprintf("%s takes %d", [name, 0 - weight]) | some [weight, name] in top]) if {
	top := array.slice(sort([[0 - tool.tokens.anthropic, tool.name] | some tool in server.tools]), 0, 3)
}
