# METADATA
# title: Server is never used
# description: >-
#   No client has used a tool, prompt or resource of this server in the last 30 days. It is still started, costs
#   tokens and holds its credentials. It needs --usage, and a server whose use is unknown is not reported.
# custom:
#   id: U02
#   severity: low
#   traits: [never_withholds, not_graded]
#   remedy: Turn the server off in your clients, as mcp-checkup fix --apply does.
#   next_step: Turn off {where}
#   cure: turn_off_server
#   needs: [usage]
#   params: {min_conversations: 1}
package mcp.checks.unused_server

import data.mcp.history

findings contains {"server": server.name, "summary": summary} if {
	some server in input.servers
	history.is_unused(server, data.params.U02)
	not has_no_tools(server)
	summary := sprintf("not used in %s", [history.span(server.usage)])
}

# Such a server is there for its prompts or resources, whose use not every client records.
has_no_tools(server) if {
	server.status == "ok"
	count(server.tools) == 0
}
