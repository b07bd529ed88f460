# METADATA
# title: Provider refuses a pattern
# description: >-
#   A pattern with a lookaround, a named group or an escape such as \p{L} is valid JSON Schema, but a provider that
#   cannot compile it refuses the whole request.
# custom:
#   id: P07
#   severity: medium
#   remedy: Write the pattern without that part, or drop it and check the value in the server.
#   params:
#     refused_by: [OpenAI]
package mcp.checks.refused_pattern

import data.mcp.lib

findings contains object.union(lib.on_tool(server, tool, faults[0].pointer, summary), {"evidence": evidence}) if {
	some server in input.servers
	some tool in server.tools
	faults := [fault | some fault in tool.schema_faults; fault.kind == "unportable_pattern"]
	summary := sprintf("%s, which %s may refuse", [faults[0].detail, concat(", ", data.params.P07.refused_by)])
	evidence := lib.summarize([fault.pointer | some fault in faults], 3)
}
