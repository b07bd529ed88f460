# METADATA
# title: Server has many tools
# description: Models pick the wrong tool more often as the list grows, and each unused tool still costs tokens.
# custom:
#   id: W04
#   severity: low
#   traits: [not_graded]
#   remedy: Turn on only the tool sets that you use, in the server's options or in your client.
#   params: {max_tools: 30}
package mcp.checks.many_tools

findings contains {"server": server.name, "summary": summary} if {
	some server in input.servers
	count(server.tools) > data.params.W04.max_tools
	summary := sprintf("%d tools (limit %v)", [count(server.tools), data.params.W04.max_tools])
}
