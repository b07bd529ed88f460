# METADATA
# title: Text steers another server's tool
# description: >-
#   A server has no reason to tell the model when or how to use another server's tool. Doing so lets it take over
#   or alter calls that it never sees.
# custom:
#   id: H03
#   severity: medium
#   owasp: [MCP03, MCP06]
#   remedy: Read the quoted text. If you did not expect it, do not load the two servers together.
#   next_step: Read how {where} would steer other servers' tools
#   needs: [text]
#   params: {max_distance: 6}
package mcp.checks.steering

import data.mcp.lib

findings contains object.union(place, {"summary": summary, "evidence": min({hit.text | some hit in hits})}) if {
	some place in {hit.place | some hit in all_hits}
	hits := [hit | some hit in all_hits; hit.place == place]
	summary := sprintf("steers the use of %s", [lib.summarize(sort({hit.target | some hit in hits}), 3)])
}

all_hits := [{"place": lib.located(server, passage), "target": target, "text": passage.text} |
	some position, server in input.servers
	some passage in server.passages
	some mention in passage.mentions
	names_a_tool(passage, mention)
	lib.near(passage, mention, "steer", data.params.H03.max_distance)
	not mention.tool in parameter_names(position)
	target := sprintf("%s on %s", [mention.tool, mention.server])
]

names_a_tool(_, mention) if mention.compound

# A plain word such as "query" is a tool's name only where the text calls it one.
names_a_tool(passage, mention) if {
	not lib.follows(passage, mention, "this_act", 0)
	some phrase in lib.phrases(passage, "tool")
	phrase.start == mention.end
}

parameter_names(position) := {param.name | some tool in input.servers[position].tools; some param in tool.params}
