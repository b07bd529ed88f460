# METADATA
# title: Server name has capitals or unusual characters
# description: >-
#   Clients put the name into the names of tools, and registries fold case and punctuation. It leaves the band as it
#   is.
# custom:
#   id: N08
#   severity: low
#   traits: [not_graded]
#   layer: name
#   remedy: Use lower-case words with hyphens, under a scope such as @acme/ if you have one.
#   needs: [design]
#   params:
#     pattern: '^@?[a-z][a-z0-9]*([-_/.][a-z0-9]+)*$'
package mcp.checks.untidy_name

findings contains {"server": server.name, "pointer": "/name", "summary": summary, "band": "green"} if {
	summary := "namespace hygiene: the name is not lower-case words with separators"

	some server in input.servers
	not regex.match(data.params.N08.pattern, server.name)
}
