# METADATA
# title: Helpers of the checks of weight
package mcp.weight

import data.mcp.lib

# METADATA
# description: The tools that reach a model. Our proxy serves them, and some client does not filter them out.
loaded(server) := server.tools if {
	# This is the common case, and asks nothing of each tool.
	not server.served_tokens
	count({client | client := server.tools[_].filtered_by[_]}) == 0
} else := [tool | some tool in server.tools; not lib.is_held_back(server, tool); not is_filtered(server, tool)]

# METADATA
# description: What a tool weighs when it reaches the model.
# scope: document
tokens(tool) := tool.served_tokens.anthropic

tokens(tool) := tool.tokens.anthropic if not tool.served_tokens

# METADATA
# description: A server's findings, or one in their place if they name more than `limit` tools.
folded(server, found, limit) := found if {
	count({finding.tool | some finding in found}) <= limit
} else := {{"server": server.name, "summary": summary}} if {
	names := {finding.tool | some finding in found}
	ranked := sort([[0 - tokens(tool), tool.name] | some tool in loaded(server); tool.name in names])
	summary := sprintf("%d such tools cost %d tokens in each request: %s", [
		count(ranked),
		0 - sum([entry[0] | some entry in ranked]),
		lib.summarize([entry[1] | some entry in ranked], 3),
	])
}

is_filtered(server, tool) if {
	count(tool.filtered_by) > 0
	every client in server.clients { client in tool.filtered_by }
}
