# METADATA
# title: Tool is named like a client's own
# description: Many clients have a tool of this name built in, and the model may take one for the other.
# custom:
#   id: N06
#   severity: low
#   traits: [not_graded]
#   layer: security
#   remedy: Put the name of your server in front.
#   needs: [design]
#   params:
#     names: [read_file, write_file, edit_file, delete_file, list_files, execute, shell, run_shell,
#       run_command, http_request, fetch]
package mcp.checks.builtin_name

import data.mcp.lib

findings contains lib.on_tool(server, tool, "/name", "shadows a tool that clients have built in") if {
	some server in input.servers
	some tool in server.tools
	concat("_", tool.words) in data.params.N06.names
}
