# METADATA
# title: Footprint is large
# description: The tools are sent with every request. Of several phases the heaviest counts.
# custom:
#   id: F01
#   severity: medium
#   layer: footprint
#   remedy: Drop or merge the tools that are seldom used, and shorten the longest descriptions.
#   needs: [design]
#   params:
#     tokens: {yellow: 1500, orange: 4000, red: 8000}
#     tools: {yellow: 15, red: 30}
package mcp.checks.footprint

findings contains {"server": server.name, "summary": summary, "band": band} if {
	some server in input.servers
	tokens := max([phase.tokens | some phase in server.design.phases])
	tools := max([phase.tools | some phase in server.design.phases])
	some unit, amount in {"tokens": tokens, "tools": tools}
	[limit, band] := max([[above, name] | some name, above in data.params.F01[unit]; amount > above])
	summary := sprintf("has %d %s (%s above %v)", [amount, unit, upper(band), limit])
}
