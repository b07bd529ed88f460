# METADATA
# title: Provider refuses a pattern
# description: >-
#   A pattern with a lookaround, a backreference, a named group or an escape such as \p{L} is valid JSON Schema, but
#   a provider that cannot compile it refuses the whole request. More than max_listed such tools are one finding, on
#   their server.
# custom:
#   id: P07
#   severity: medium
#   remedy: >-
#     Turn the tool off. Its author can write the pattern without that part, or drop it and check the value in the
#     server.
#   next_step: Turn off the tools of {where} with refused patterns
#   params:
#     refused_by: [OpenAI, Anthropic in strict mode]
#     max_listed: 2
package mcp.checks.refused_pattern

import data.mcp.lib

findings contains finding if {
	some server in input.servers
	faulty := [[tool, faults] |
		some tool in server.tools
		faults := [fault | some fault in tool.schema_faults; fault.kind == "unportable_pattern"]
		count(faults) > 0
		not lib.is_off_everywhere(server, tool)
	]
	some finding in reported(server, faulty)
}

refusers := concat(", ", data.params.P07.refused_by)

reported(server, faulty) := [on_tool(server, tool, faults) | some [tool, faults] in faulty] if {
	count(faulty) <= data.params.P07.max_listed
} else := [{"server": server.name, "summary": summary, "evidence": lib.summarize(places, 12)}] if {
	details := sort({fault.detail | some [_, faults] in faulty; some fault in faults})
	summary := sprintf("in %d tools %s, for which %s may refuse every request", [
		count(faulty), concat(", or ", details), refusers,
	])
	places := [sprintf("%s %s", [tool.name, faults[0].pointer]) | some [tool, faults] in faulty]
}

on_tool(server, tool, faults) := object.union(finding, {"evidence": evidence}) if {
	summary := sprintf("%s, which %s may refuse", [faults[0].detail, refusers])
	finding := lib.on_tool(server, tool, faults[0].pointer, summary)
	evidence := lib.summarize([fault.pointer | some fault in faults], 3)
}
