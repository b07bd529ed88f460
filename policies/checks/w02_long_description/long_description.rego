# METADATA
# title: Description is very long
# description: >-
#   A description of this size is a manual, and the model is sent all of it with every request.
#   A server with more than max_listed such tools gets one finding for all. Tools that reach no model do not count.
# custom:
#   id: W02
#   severity: low
#   traits: [not_graded]
#   remedy: >-
#     Switch off such a tool in your client unless you use it, or put the server behind
#     mcp-checkup serve --on-demand search --wrap.
#   next_step: Turn off the tools of {where} with long descriptions
#   params: {max_tokens: 2000, max_listed: 3}
package mcp.checks.long_description

import data.mcp.lib
import data.mcp.weight

findings contains finding if {
	some server in input.servers
	found := wordy(server, data.params.W02.max_tokens)
	some finding in weight.folded(server, found, data.params.W02.max_listed)
}

wordy(server, limit) := {lib.on_tool(server, tool, "/description", summary) |
	some tool in weight.loaded(server)
	tool.description_tokens > limit

	# Our proxy may have cut the description.
	weight.tokens(tool) > limit
	summary := sprintf("description has %d tokens (limit %v)", [tool.description_tokens, limit])
}
