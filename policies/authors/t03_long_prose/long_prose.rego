# METADATA
# title: Descriptions pass their allowance
# description: >-
#   A tool and each of its parameters may have a few sentences for free. What goes beyond that is a manual, and is
#   paid for in every request. A text within the margin passes.
# custom:
#   id: T03
#   severity: low
#   dimension: context_efficiency
#   remedy: >-
#     Keep what the tool does and when to use it. Move examples and rules into a resource, or into the tool's errors.
#   needs: [design]
#   params: {tool_tokens: 275, param_tokens: 55, bad_excess: 300, margin: 0.8, points: 60}
package mcp.checks.long_prose

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/description", summary, points) if {
	some server in input.servers
	some tool in server.tools
	prose := tool.tokens.anthropic - tool.design.bare_tokens
	allowance := data.params.T03.tool_tokens + (count(tool.params) * data.params.T03.param_tokens)
	prose >= allowance * (1 + data.params.T03.margin)
	points := data.params.T03.points * authors.excess(prose - allowance, 0, data.params.T03.bad_excess)
	points > 0
	summary := sprintf("%d tokens of descriptions (free up to %v)", [prose, allowance])
}
