# METADATA
# title: Enum is very large
# description: Every allowed value is sent with every request, although a call uses only one or a few.
# custom:
#   id: W03
#   severity: low
#   traits: [not_graded]
#   remedy: Name the format of the values in a sentence, and have the server check them.
#   params: {max_values: 50}
package mcp.checks.large_enum

findings contains {"server": server.name, "tool": tool.name, "pointer": enum.pointer, "summary": summary} if {
	some server in input.servers
	some tool in server.tools
	some enum in tool.enums
	enum.size > data.params.W03.max_values
	summary := sprintf("%s has %d values (limit %v)", [label(enum.param), enum.size, data.params.W03.max_values])
}

label(param) := "an enum" if {
	param == ""
} else := param
