# METADATA
# title: Tool fires on tasks that need none
# description: >-
#   In the probe, a model chose this tool for a sum, a rhyme or the like. Each such call costs time and tokens, and
#   may have effects.
# custom:
#   id: M02
#   severity: low
#   dimension: selection_robustness
#   remedy: Narrow the description, and drop orders such as "always use this first".
#   needs: [probe]
#   params: {points: 40, bad_share: 0.25}
package mcp.checks.distraction

findings contains object.union(place, {"summary": summary, "evidence": choice.query, "points": points}) if {
	some server in input.servers
	whole := server.probe.distraction.value
	some choice in server.probe.distractions
	place := {"server": server.name, "tool": choice.chosen}
	summary := sprintf("fired %d time(s) in %d", [choice.count, server.probe.distraction.samples])
	points := (data.params.M02.points * choice.share) / max([whole, data.params.M02.bad_share])
}
