# METADATA
# title: Tool names differ only in case or separators
# description: >-
#   A model takes such names for one, and some clients fold them into one, so either tool can get the calls of the
#   other.
# custom:
#   id: N02
#   severity: medium
#   layer: name
#   owasp: [MCP03]
#   remedy: Check that both tools are genuine, and switch one off.
#   next_step: Turn off one of the look-alike tools of {where}
#   params:
#     ignored_names: []
package mcp.checks.near_duplicate

import data.mcp.lib

findings contains lib.on_tool(first, {"name": first.tool}, "/name", summary) if {
	some folded in ambiguous
	some client in clients
	tools := {listing.entry | some listing in listings; listing.folded == folded; listing.client == client}
	count({entry.tool | some entry in tools}) > 1

	first := min(tools)
	not first.tool in data.params.N02.ignored_names
	others := sort({sprintf("%s (%s)", [entry.tool, entry.name]) | some entry in tools; entry.tool != first.tool})
	summary := sprintf("is easily taken for %s", [lib.summarize(others, 3)])
}

# Nearly always there is none, and then nothing more is read.
ambiguous := {folded |
	some folded in {spelling[0] | some spelling in spellings}
	names := [spelling[1] | some spelling in spellings; spelling[0] == folded]
	count(names) > 1
	folded != ""
}

clients := {client | some server in input.servers; some client in server.clients}

spellings := {[concat("", tool.words), tool.name] | some server in input.servers; some tool in server.tools}

listings := [{"folded": folded, "client": client, "entry": {"name": server.name, "tool": tool.name}} |
	some server in input.servers
	some tool in server.tools
	folded := concat("", tool.words)
	folded in ambiguous
	some client in server.clients
	lib.can_call(tool, client)
]
