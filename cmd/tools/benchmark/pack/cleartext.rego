# METADATA
# title: A call goes out in cleartext
# custom:
#   id: ACME10
#   severity: high
#   remedy: Use https.
package acme.cleartext

import data.mcp.lib

findings contains {"server": server.name, "summary": sprintf("is sent %s in cleartext", [input.call.tool])} if {
	some server in input.servers
	startswith(server.config.url, "http://")
	not lib.is_local(server.config.host)
}
