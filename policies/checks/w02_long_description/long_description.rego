# METADATA
# title: Description is very long
# description: A description of this size is a manual, and the model is sent all of it with every request.
# custom:
#   id: W02
#   severity: low
#   traits: [not_graded]
#   remedy: Keep what the tool does and when to use it, and move the rest into a resource or the tool's result.
#   params: {max_tokens: 1000}
package mcp.checks.long_description

findings contains {"server": server.name, "tool": tool.name, "pointer": "/description", "summary": summary} if {
	some server in input.servers
	some tool in server.tools
	tool.description_tokens > data.params.W02.max_tokens
	summary := sprintf("description has %d tokens (limit %v)", [tool.description_tokens, data.params.W02.max_tokens])
}
