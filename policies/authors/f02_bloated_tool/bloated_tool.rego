# METADATA
# title: Tool is bloated
# description: This part of the tool takes more than its share of the footprint. It leaves the band as it is.
# custom:
#   id: F02
#   severity: low
#   traits: [not_graded]
#   layer: footprint
#   remedy: Shorten the description, or drop the parameters that are seldom set.
#   needs: [design]
#   params: {description_tokens: 150, schema_tokens: 80}
package mcp.checks.bloated_tool

import data.mcp.lib

findings contains object.union(lib.on_tool(server, tool, "/description", summary), {"band": "green"}) if {
	some server in input.servers
	some tool in server.tools
	tokens := tool.description_tokens
	tokens > data.params.F02.description_tokens
	summary := sprintf("its description is bloated: %d tokens (limit %v)", [tokens, data.params.F02.description_tokens])
}

findings contains object.union(lib.on_tool(server, tool, "/input_schema", summary), {"band": "green"}) if {
	some server in input.servers
	some tool in server.tools
	tokens := tool.tokens.anthropic - tool.description_tokens
	tokens > max([data.params.F02.schema_tokens, tool.description_tokens])
	summary := sprintf("its schema is heavy: %d tokens, against %d of description", [tokens, tool.description_tokens])
}
