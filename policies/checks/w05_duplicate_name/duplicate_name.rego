# METADATA
# title: Servers share a tool name
# description: When one client loads two tools of the same name, the model can call the wrong server's.
# custom:
#   id: W05
#   severity: low
#   traits: [not_graded]
#   remedy: Switch one of the tools off, or load the servers in different projects.
#   params: {ignored_names: []}
package mcp.checks.duplicate_name

import data.mcp.lib

findings contains {"server": names[0], "tool": tool_name, "summary": summary} if {
	some tool_name in {listing.tool | some listing in shared}
	not tool_name in data.params.W05.ignored_names
	positions := {position | some listing in shared; listing.tool == tool_name; some position in listing.positions}
	names := [input.servers[position].name | some position in sort(positions)]
	summary := sprintf("%d servers have this tool: %s", [count(names), lib.summarize(names, 6)])
}

# OPA indexes these comprehensions. A rule with keys in its head would take quadratic time.
shared := [{"tool": key[0], "positions": positions} |
	some key in {listing[0] | some listing in listings}
	positions := {listing[1] | some listing in listings; listing[0] == key}
	count(positions) > 1
]

listings := [[[tool.name, client], position] |
	some position, server in input.servers
	some client in server.clients
	some tool in server.tools
]
