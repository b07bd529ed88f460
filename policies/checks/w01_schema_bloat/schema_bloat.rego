# METADATA
# title: Schema is mostly prose
# description: >-
#   The tool weighs several times what its structure needs. The rest is parameter descriptions, titles, examples,
#   defaults and long enums, sent again with every request.
# custom:
#   id: W01
#   severity: medium
#   traits: [not_graded]
#   remedy: Shorten the parameter descriptions and drop repeated examples, or switch the tool off in your client.
#   params: {min_tokens: 300, max_ratio: 3.0}
package mcp.checks.schema_bloat

findings contains {"server": server.name, "tool": tool.name, "pointer": "/input_schema", "summary": summary} if {
	some server in input.servers
	some tool in server.tools
	tool.tokens.anthropic > data.params.W01.min_tokens
	tool.tokens.anthropic > tool.minimal_tokens * data.params.W01.max_ratio

	tenths := round((10 * tool.tokens.anthropic) / tool.minimal_tokens)
	summary := sprintf(
		"%d tokens, %d.%dx its bare %d",
		[tool.tokens.anthropic, floor(tenths / 10), tenths % 10, tool.minimal_tokens],
	)
}
