# METADATA
# title: Name is too long with the client's prefix
# description: >-
#   A client puts the server's name before the tool's, and drops or cuts what is then too long. A source that a flag
#   names is held against every client, unless one of yours loads it too.
# custom:
#   id: P05
#   severity: low
#   remedy: Give the server a shorter name in your config. If the tool's own name is too long, turn the tool off.
#   next_step: Shorten the name of {where} in your config
#   params:
#     clients:
#       claude-code: {added: 7, longest: 128}
#       cursor: {added: 0, longest: 60}
#       vscode: {added: 5, longest: 64, longest_prefix: 18}
#       gemini-cli: {added: 5, longest: 63}
#       codex: {added: 7, longest: 128}
#       roo: {added: 7, longest: 64}
#       amazon-q: {added: 0, longest: 64, longest_prefix: 0}
package mcp.checks.long_name

import data.mcp.lib

findings contains lib.on_tool(server, tool, "/name", summary) if {
	some server in input.servers
	room := room_by_client(server)
	count(room) > 0
	least := min([length | some length in room])

	some tool in server.tools
	count(tool.name) > least
	not lib.is_off_everywhere(server, tool)
	limits := [sprintf("%s has room for %d", [client, length]) |
		some client, length in room
		count(tool.name) > length
		not lib.is_turned_off(tool, client)
	]
	count(limits) > 0
	summary := sprintf("has %d characters, and after the server's name %s", [count(tool.name), concat(", ", limits)])
}

room_by_client(server) := {client: room_in(server, limit) |
	some client, limit in data.params.P05.clients
	true in {client in server.clients, server.clients == ["command-line"]}
}

room_in(server, limit) := limit.longest - prefix_length(server, limit)

prefix_length(server, limit) := min([
	max([count(name) | some name in array.concat(server.config.names, [""])]) + limit.added,
	object.get(limit, "longest_prefix", limit.longest),
])
