# METADATA
# title: Tool is named like a shell command
# description: >-
#   A model that means to run the command may call this tool instead, and hand it paths or secrets.
#   A tool that is named for a shell or an interpreter passes if it does run code.
# custom:
#   id: N01
#   severity: low
#   layer: security
#   owasp: [MCP03]
#   remedy: Unless you trust the server with those, switch the tool off. Its author can give it a name of its own.
#   next_step: Turn off the tools of {where} named like commands
#   params:
#     commands: [
#       ls, cd, cat, rm, cp, mv, mkdir, chmod, chown, sudo, su, sh, bash, zsh, curl, wget, ssh, scp, grep, sed, awk,
#       ps, kill, git, npm, npx, pip, python, node, docker, kubectl, pwd, tar, eval, exec, powershell, cmd]
package mcp.checks.shell_name

import data.mcp.lib

findings contains lib.on_tool(server, tool, "/name", "has the name of a shell command") if {
	some server in input.servers
	some tool in server.tools
	lower(tool.name) in data.params.N01.commands
	not is_what_it_says(tool)
	not is_out_of_reach(server, tool)
}

is_out_of_reach(server, tool) if {
	count(tool.filtered_by) > 0
	every client in server.clients { not lib.can_call(tool, client) }
}

is_what_it_says(tool) if {
	lower(tool.name) in {"sh", "bash", "zsh", "powershell", "cmd", "python", "node", "eval", "exec"}
	"executes" in tool.capabilities
}
