# METADATA
# title: Package imitates a well-known one
# description: >-
#   Typosquatters publish under names that are one slip away from a popular package, and the command runs their
#   code.
# custom:
#   id: N04
#   severity: high
#   owasp: [MCP04]
#   remedy: Correct the name. If the wrong package has run, change the secrets it could reach.
#   next_step: Correct the package name of {where}
#   params:
#     genuine_names: []
package mcp.checks.lookalike_package

import data.mcp.lib

findings contains object.union(lib.located(server, found), {"summary": summary}) if {
	some server in input.servers
	some found in server.lookalikes
	found.kind == "package"
	not found.name in data.params.N04.genuine_names
	summary := sprintf("%s resembles %s", [found.name, found.resembles])
}
