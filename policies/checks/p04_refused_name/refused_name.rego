# METADATA
# title: Provider refuses a name
# description: >-
#   One tool or parameter with such a name fails the whole request, unless each client of the server rewrites
#   it. Of two tools that a server lists under one name, only one can be called.
# custom:
#   id: P04
#   severity: medium
#   remedy: >-
#     Turn the tool off. Its author can use each name once, with only letters, digits, _ and -, start it with a letter,
#     and stay within 64 characters.
#   next_step: Turn off the tools of {where} with refused names
#   params:
#     tool_names:
#       Anthropic: "^[a-zA-Z0-9_-]{1,128}$"
#       OpenAI: "^[a-zA-Z0-9_-]{1,64}$"
#       Gemini: "^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$"
#     property_names:
#       Anthropic: "^[a-zA-Z0-9_.-]{1,64}$"
#     characters_replaced_by: [claude-code, codex, copilot-cli, gemini-cli, opencode]
#     shortened_by: [codex, gemini-cli, roo, vscode]
package mcp.checks.refused_name

import data.mcp.lib

findings contains lib.on_tool(server, tool, "/name", sprintf("its name is refused by %s", [refusers])) if {
	some pattern in data.params.P04.tool_names
	some server in input.servers
	some tool in server.tools
	not regex.match(pattern, tool.name)
	not lib.is_off_everywhere(server, tool)
	refusers := refusing(data.params.P04.tool_names, shortened(server, tool, with_plain_characters(server, tool)))
}

findings contains lib.on_tool(server, tool, param.pointer, summary) if {
	count(refused_parameters) > 0
	some server in input.servers
	some tool in server.tools
	some param in tool.params
	param.depth == 1
	refused_parameters[param.name]
	not lib.is_off_everywhere(server, tool)
	summary := sprintf("the parameter %q is refused by %s", [param.name, refused_parameters[param.name]])
}

findings contains lib.on_tool(server, {"name": name}, "/name", summary) if {
	summary := "its name is listed more than once, so only one such tool can be called, and a provider may refuse all"
	some server in input.servers
	listings := sort([[tool.name, phase] | some tool in server.tools; some phase in object.get(tool, "phases", [""])])
	some position, listing in listings
	listing == listings[position + 1]
	name := listing[0]
	not name in turned_off[server.name]
}

turned_off := {server.name: {tool.name | some tool in server.tools; lib.is_off_everywhere(server, tool)} |
	some server in input.servers
}

# These clients also put a prefix first, so the name may start with a digit.
with_plain_characters(server, tool) := regex.replace(tool.name, `^[^a-zA-Z_]|[^a-zA-Z0-9_-]`, "_") if {
	lib.on_only_in(server, tool, data.params.P04.characters_replaced_by)
} else := tool.name

shortened(server, tool, name) := substring(name, 0, 64) if {
	lib.on_only_in(server, tool, data.params.P04.shortened_by)
} else := name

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
