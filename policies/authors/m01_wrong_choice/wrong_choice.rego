# METADATA
# title: Model picks the wrong tool
# description: >-
#   In the probe, a model was given a request and chose another tool than was expected, or none. Made-up queries weigh
#   less than your own.
# custom:
#   id: M01
#   severity: low
#   dimension: selection_robustness
#   remedy: Say in each description what sets the tool apart, and when to use the other.
#   needs: [probe]
#   params:
#     points: {golden: 100, proxy: 60}
package mcp.checks.wrong_choice

findings contains object.union(place, {"summary": summary, "evidence": choice.query, "points": points}) if {
	some server in input.servers
	some choice in server.probe.choices
	not choice.correct
	place := object.union({"server": server.name}, concerned(choice))
	summary := sprintf("%s, %d time(s)", [mistake(choice), choice.count])
	points := data.params.M01.points[server.probe.queries] * choice.share
}

concerned(choice) := {"tool": choice.chosen, "pointer": "/probe/unexpected"} if {
	choice.expected == ""
} else := {"tool": choice.expected, "pointer": concat("/", ["/probe/chosen", choice.chosen])}

mistake(choice) := "was chosen where no tool was expected" if {
	choice.expected == ""
} else := "no tool was chosen in its place" if {
	choice.chosen == ""
} else := sprintf("%s was chosen in its place", [choice.chosen])
