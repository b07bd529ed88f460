# METADATA
# title: Tools could be one
# description: >-
#   These tools have the same effect, and share their subject or their parameters. The saving is counted on a merged
#   tool that keeps every description and parameter.
# custom:
#   id: C02
#   severity: low
#   traits: [advises_merge]
#   dimension: surface_redundancy
#   remedy: >-
#     Merge them; analyze --json has the merged definition. Keep them apart if users must allow one without the other.
#   needs: [design]
#   params: {min_saving: 1500, points: 40}
package mcp.checks.merge

import data.mcp.authors

findings contains authors.on_tool(server, {"name": merge.tools[0]}, "/name", summary, points) if {
	some server in input.servers
	some merge in server.design.merges
	merge.saved_tokens >= data.params.C02.min_saving
	points := data.params.C02.points * (count(merge.tools) - 1)
	others := concat(", ", array.slice(merge.tools, 1, count(merge.tools)))
	summary := sprintf("merged with %s into %s, it saves %d tokens", [others, merge.name, merge.saved_tokens])
}
