# METADATA
# title: Tool is never called
# description: >-
#   No client has called this tool in the last 30 days, although its server is in use. Its definition still costs
#   tokens, and it can still be misused. It needs --usage, and a tool whose use is unknown is not reported.
# custom:
#   id: U01
#   severity: low
#   traits: [never_withholds, not_graded]
#   remedy: Hide the tool with your client's own filter, as mcp-checkup fix --apply does.
#   next_step: Turn off the unused tools of {where}
#   cure: hide_tool
#   needs: [usage]
#   params: {min_conversations: 1}
package mcp.checks.unused_tool

import data.mcp.history

findings contains {"server": server.name, "tool": tool.name, "summary": summary} if {
	some server in input.servers
	server.usage.calls > 0
	some tool in server.tools
	history.is_unused(tool, data.params.U01)
	summary := sprintf("not called in %s", [history.span(tool.usage)])
}
