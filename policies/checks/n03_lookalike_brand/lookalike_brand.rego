# METADATA
# title: Name imitates a brand
# description: >-
#   A server, host or tool whose name is one slip away from a well-known one may be posing as it.
# custom:
#   id: N03
#   severity: medium
#   layer: name
#   owasp: [MCP09]
#   remedy: Check where the server came from. Remove it, or add the name to this check's genuine_names if it is genuine.
#   next_step: Check where {where} came from
#   params:
#     genuine_names: []
package mcp.checks.lookalike_brand

import data.mcp.lib

findings contains object.union(lib.located(server, found), {"summary": summary}) if {
	some server in input.servers
	some found in server.lookalikes
	found.kind == "brand"
	not found.name in data.params.N03.genuine_names
	summary := sprintf("%s resembles %s", [found.name, found.resembles])
}
