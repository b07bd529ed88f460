# METADATA
# title: Array has no items
# description: >-
#   Some providers and clients refuse the whole request for one such tool. A server passes if each of its
#   clients repairs that.
# custom:
#   id: P02
#   severity: medium
#   remedy: Turn the tool off. Its author can give the array an items schema; {} allows anything.
#   next_step: Turn off the tools of {where} with untyped arrays
#   params:
#     refused_by: [OpenAI, Gemini, VS Code]
#     repaired_by: [codex]
package mcp.checks.array_without_items

import data.mcp.lib

findings contains object.union(lib.on_tool(server, tool, faults[0].pointer, summary), {"evidence": evidence}) if {
	some server in input.servers
	some tool in server.tools
	faults := [fault | some fault in tool.schema_faults; fault.kind == "array_without_items"]
	count(faults) > 0
	not lib.on_only_in(server, tool, data.params.P02.repaired_by)
	summary := sprintf("%s, which %s may refuse", [faults[0].detail, concat(", ", data.params.P02.refused_by)])
	evidence := lib.summarize([fault.pointer | some fault in faults], 3)
}
