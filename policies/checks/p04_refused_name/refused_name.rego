# METADATA
# title: Provider refuses a name
# description: >-
#   One tool or parameter with such a name fails the whole request, unless the client rewrites it.
# custom:
#   id: P04
#   severity: medium
#   remedy: Use only letters, digits, _ and -, start with a letter, and stay within 64 characters.
#   params:
#     tool_names:
#       Anthropic: "^[a-zA-Z0-9_-]{1,128}$"
#       OpenAI: "^[a-zA-Z0-9_-]{1,64}$"
#       Gemini: "^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$"
#     property_names:
#       Anthropic: "^[a-zA-Z0-9_.-]{1,64}$"
package mcp.checks.refused_name

import data.mcp.lib

findings contains lib.on_tool(server, tool, "/name", sprintf("its name is refused by %s", [refusers])) if {
	some server in input.servers
	some tool in server.tools
	refusers := refusing(data.params.P04.tool_names, tool.name)
}

findings contains lib.on_tool(server, tool, param.pointer, summary) if {
	count(refused_parameters) > 0
	some server in input.servers
	some tool in server.tools
	some param in tool.params
	param.depth == 1
	summary := sprintf("the parameter %q is refused by %s", [param.name, refused_parameters[param.name]])
}

# Most names recur, and each is matched once.
refused_parameters := {name: refusing(data.params.P04.property_names, name) |
	some name in {param.name |
		some server in input.servers
		some tool in server.tools
		some param in tool.params
		param.depth == 1
	}
}

refusing(patterns, name) := concat(", ", refusers) if {
	refusers := [provider | some provider, pattern in patterns; not regex.match(pattern, name)]
	count(refusers) > 0
}
