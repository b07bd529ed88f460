# METADATA
# title: Servers share a tool name
# description: >-
#   When one client loads two tools of the same name, the model can call the wrong server's. The prefixing_clients put
#   the server's name in front, so there the descriptions must be the same too.
#   "command-line" stands for the unknown client of a source that a flag names.
#   Servers that share more than max_listed names get one finding for all.
# custom:
#   id: W05
#   severity: low
#   traits: [not_graded]
#   remedy: Switch one of the tools off, or load the servers in different projects.
#   next_step: Turn off the tools of {where} that others have too
#   params:
#     ignored_names: []
#     max_listed: 1
#     prefixing_clients: [claude-code, codex, cursor, gemini-cli, roo, vscode, command-line]
package mcp.checks.duplicate_name

import data.mcp.lib

findings contains {"server": group.servers[0], "tool": tool, "summary": summary} if {
	some group in groups
	count(group.tools) <= data.params.W05.max_listed
	summary := sprintf("%d servers have this tool: %s", [count(group.servers), lib.summarize(group.servers, 6)])
	some tool in group.tools
}

# One finding for each server, since two would have the same fingerprint.
findings contains {"server": server, "summary": concat("; ", overlaps)} if {
	some server in {group.servers[0] | some group in large_groups}
	overlaps := [overlap(group) | some group in large_groups; group.servers[0] == server]
}

overlap(group) := sprintf("shares %d tool names with %s: %s", [
	count(group.tools),
	lib.summarize(array.slice(group.servers, 1, count(group.servers)), 6),
	lib.summarize(group.tools, 4),
])

large_groups := [group | some group in groups; count(group.tools) > data.params.W05.max_listed]

groups := [{"servers": servers, "tools": tools} |
	some servers in {holding.servers | some holding in holdings}
	tools := [holding.tool | some holding in holdings; holding.servers == servers]
]

holdings := [{"tool": tool, "servers": servers} |
	some tool in {listing.tool | some listing in shared}
	not tool in data.params.W05.ignored_names
	positions := {position | some listing in shared; listing.tool == tool; some position in listing.positions}
	servers := [input.servers[position].name | some position in sort(positions)]
]

# OPA indexes these comprehensions. A rule with keys in its head would take quadratic time.
shared := [{"tool": key[0], "positions": positions} |
	some key in {listing[0] | some listing in listings}
	positions := {listing[1] | some listing in listings; listing[0] == key}
	count(positions) > 1
]

listings := [[[tool.name, client, told_by(tool, client)], position] |
	some position, server in input.servers
	some client in server.clients
	some tool in server.tools
	not lib.is_filtered(tool, client)
]

told_by(tool, client) := lower(trim_space(tool.description)) if {
	client in data.params.W05.prefixing_clients
} else := ""
