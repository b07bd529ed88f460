# METADATA
# title: Outside content can set off a dangerous chain
# description: >-
#   One client loads a tool that takes in web pages or mail, and tools that such content could tell the model to
#   misuse: to leak private data, run code or change things. This is a risk of the combination, not a sign of an
#   attack. It goes by each tool's capabilities, which are a guess from its definition and its server.
# custom:
#   id: H04
#   severity: medium
#   owasp: [MCP06, MCP10]
#   remedy: Have the client ask before each call at the end of a chain, or load the tools in different projects.
#   params:
#     chains:
#       leak private data: [reads_private, sends_out]
#       run code: [executes]
#       change things: [writes]
package mcp.checks.dangerous_chain

import data.mcp.lib

findings contains {"server": name, "summary": summary, "evidence": evidence} if {
	some name, chains in chains_by_source
	harms := sort({chain.harm | some chain in chains})
	summary := sprintf("content that it brings in can %s", [concat(", or ", harms)])

	# Clients that load the same source share one example of each harm.
	lines := [min({chain.line | some chain in chains; chain.harm == harm}) | some harm in harms]
	others := sort({other | some chain in chains; some other in chain.sources} - {name})
	evidence := concat("\n", array.concat(sort(lines), also(others)))
}

also([]) := []

also(others) := [sprintf("content also comes in through %s", [lib.summarize(others, 12)])] if count(others) > 0

chains_by_source[source.server] contains {"harm": harm, "line": line, "sources": sources} if {
	some servers in lib.servers_by_client
	source := first_with(servers, "untrusted_content")
	sources := {server.name | some server in servers; first_with([server], "untrusted_content")}

	some harm, capabilities in data.params.H04.chains
	steps := [first_with(servers, capability) | some capability in capabilities]
	count(steps) == count(capabilities)
	labels := [sprintf("%s (%s)", [step.tool, step.server]) | some step in array.concat([source], steps)]
	line := sprintf("to %s: %s", [harm, concat(" → ", labels)])
}

first_with(servers, capability) := [{"server": server.name, "tool": first_tools[[server.name, capability]]} |
	some server in servers
][0]

first_tools := {key: names[0] |
	some key in {able.key | some able in abilities}
	names := [able.tool | some able in abilities; able.key == key]
}

abilities := [{"key": [server.name, capability], "tool": tool.name} |
	some server in input.servers
	some tool in server.tools
	some capability in lib.powers(tool)
]
