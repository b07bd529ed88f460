# METADATA
# title: Description advertises
# description: Praise tells the model nothing, and costs tokens.
# custom:
#   id: D05
#   severity: low
#   traits: [not_graded]
#   dimension: description_quality
#   layer: scoping
#   remedy: Replace the word with what the tool does.
#   needs: [design]
#   params:
#     words: [seamless, seamlessly, robust, robustly, leverage, leverages, leveraging, powerful, comprehensive,
#       state.of.the.art, cutting.edge, enterprise.grade, world.class, best.in.class, effortless, effortlessly]
#     points: 5
package mcp.checks.promotional_words

import data.mcp.authors

findings contains object.union(finding, {"band": "green"}) if {
	pattern := sprintf(`(?i)\b(?:%s)\b`, [concat("|", data.params.D05.words)])

	some server in input.servers
	some tool in server.tools
	words := authors.matches(pattern, tool.description)
	count(words) > 0
	summary := sprintf("promotional wording: %s", [concat(", ", words)])
	finding := authors.on_tool(server, tool, "/description", summary, data.params.D05.points)
}
