# METADATA
# title: Schema is not valid JSON Schema
# description: >-
#   A provider that validates schemas refuses the whole request for one bad input schema. A client that compiles
#   output schemas refuses the server's whole list of tools for one bad one.
# custom:
#   id: P01
#   severity: medium
#   remedy: Switch the tool off, and report the place to the server's author.
#   next_step: Turn off the tools of {where} with invalid schemas
#   params:
#     refused_by: [Anthropic, OpenAI]
package mcp.checks.invalid_schema

import data.mcp.lib

findings contains object.union(lib.on_tool(server, tool, faults[0].pointer, summary), {"evidence": evidence}) if {
	some server in input.servers
	some tool in server.tools
	faults := [fault | some fault in tool.schema_faults; fault.kind == "invalid"]
	count(faults) > 0
	not lib.is_off_everywhere(server, tool)
	summary := sprintf("%s, which %s may refuse", [faults[0].detail, concat(", ", data.params.P01.refused_by)])
	evidence := lib.summarize([fault.pointer | some fault in faults], 3)
}

findings contains object.union(lib.on_tool(server, tool, faults[0].pointer, summary), more) if {
	some server in input.servers
	some tool in server.tools
	faults := [fault | some fault in tool.schema_faults; fault.kind == "invalid_output"]
	count(faults) > 0
	not lib.is_held_back(server, tool)
	summary := sprintf("in its output schema %s, so a client may refuse all of the server's tools", [faults[0].detail])
	more := {"evidence": lib.summarize([fault.pointer | some fault in faults], 3), "remedy": lib.hide_before_the_client}
}
