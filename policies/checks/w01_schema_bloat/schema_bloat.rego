# METADATA
# title: Schema is mostly prose
# description: >-
#   The tool weighs as much as many ordinary ones, and most of that is parameter descriptions, titles, examples,
#   defaults and long enums, sent again with every request.
#   A server with more than max_listed such tools gets one finding for all. Tools that reach no model do not count.
# custom:
#   id: W01
#   severity: medium
#   traits: [not_graded]
#   remedy: >-
#     Switch off such a tool in your client unless you use it, or put the server behind
#     mcp-checkup serve --on-demand search --wrap.
#   next_step: Turn off the heaviest tools of {where}
#   params: {min_tokens: 2000, max_ratio: 2.0, max_listed: 1}
package mcp.checks.schema_bloat

import data.mcp.lib
import data.mcp.weight

findings contains finding if {
	some server in input.servers
	found := bloated(server)
	some folded in weight.folded(server, found, data.params.W01.max_listed)
	names := {one.tool | some one in found; object.get(folded, "tool", one.tool) == one.tool}
	saving := sum([(weight.tokens(tool) - tool.minimal_tokens) | some tool in weight.loaded(server); tool.name in names])
	finding := object.union(folded, {"summary": sprintf("%s; bare schemas would save %d", [folded.summary, saving])})
}

bloated(server) := {lib.on_tool(server, tool, "/input_schema", summary) |
	some tool in weight.loaded(server)
	tokens := weight.tokens(tool)
	tokens > data.params.W01.min_tokens
	tokens > tool.minimal_tokens * data.params.W01.max_ratio

	tenths := round((10 * tokens) / tool.minimal_tokens)
	summary := sprintf(
		"%d tokens in each request, %d.%dx its bare %d",
		[tokens, floor(tenths / 10), tenths % 10, tool.minimal_tokens],
	)
}
