# METADATA
# title: Schema is not a plain object
# description: >-
#   Providers want an object with properties at the root, and refuse the whole request for one tool that has
#   something else. Before protocol 2026-07-28 an output schema must be an object too. A server passes
#   if each of its clients repairs the fault.
# custom:
#   id: P03
#   severity: medium
#   remedy: Turn the tool off. Its author can make the root "type":"object", and move the alternatives into a property.
#   next_step: Turn off the tools of {where} with refused schemas
#   params:
#     refused:
#       oneOf: Anthropic and OpenAI
#       anyOf: Anthropic and OpenAI
#       allOf: Anthropic and OpenAI
#       enum: OpenAI
#       const: OpenAI
#       not: OpenAI
#     repaired_by:
#       oneOf: [claude-code]
#       anyOf: [claude-code]
#       allOf: [claude-code]
#       not: [codex]
#       no_type: [codex]
package mcp.checks.schema_root

import data.mcp.lib

findings contains lib.on_tool(server, tool, concat("/", ["/input_schema", keyword]), summary) if {
	some [server, tool] in unusual
	some keyword in object.keys(object.filter(tool.input_schema, data.params.P03.refused))
	not lib.is_off_everywhere(server, tool)
	not is_repaired(server, tool, keyword)
	refusers := data.params.P03.refused[keyword]
	summary := sprintf("has %s at its root, which fails with %s", [keyword, refusers])
}

findings contains lib.on_tool(server, tool, "/input_schema", "root type is not object, which fails with OpenAI") if {
	some [server, tool] in unusual
	object.get(tool.input_schema, "type", "") != "object"
	not is_undeclared(tool)
	not lib.is_off_everywhere(server, tool)
	not is_given_a_type(server, tool)
}

findings contains object.union(lib.on_tool(server, tool, "/output_schema", summary), own) if {
	own := {"remedy": lib.hide_before_the_client}
	summary := "output schema's root type is not object, which fails with clients of a protocol before 2026-07-28"
	some server in input.servers
	object.get(server, "protocol", "") < "2026-07-28"
	some tool in server.tools
	object.get(tool.output_schema, "type", "") != "object"
	not lib.is_held_back(server, tool)
}

# Each use of a raw schema parses it, so most are used only here.
unusual := [[server, tool] |
	some server in input.servers
	some tool in server.tools
	not is_usual(tool.input_schema)
]

is_usual(schema) if {
	schema.type == "object"
	count(object.filter(schema, data.params.P03.refused)) == 0
}

# A bundle's manifest has no place for a schema.
is_undeclared(tool) if "input_schema" in tool.origin.unknown

is_repaired(server, tool, fault) if lib.on_only_in(server, tool, data.params.P03.repaired_by[fault])

is_given_a_type(server, tool) if {
	not "type" in object.keys(tool.input_schema)
	is_repaired(server, tool, "no_type")
}
