# METADATA
# title: Server is reached without TLS
# description: >-
#   Anyone on the way can read its credentials and traffic, and change its tools.
# custom:
#   id: L05
#   severity: medium
#   owasp: [MCP01, MCP07]
#   remedy: >-
#     Use the https:// address. If a host of your own network has none, reach it through an SSH tunnel or a VPN, or add
#     it to allowed_hosts if you trust every device there.
#   next_step: Reach {where} over https
#   params:
#     allowed_hosts: []
package mcp.checks.cleartext

import data.mcp.lib

findings contains lib.on_config(server, "url", summary(server, host), server.config.url) if {
	some server in input.servers
	startswith(lower(server.config.url), "http://")
	host := server.config.host
	is_exposed(host)
}

# A bridge such as mcp-remote takes the address as an argument.
findings contains lib.on_config(server, "args", summary(server, host), arg) if {
	some server in input.servers
	regex.match(`mcp-remote|mcp-proxy|supergateway`, lib.command_line(server))
	some arg in server.config.args
	host := trim(regex.find_all_string_submatch_n(`^http://(?:[^/@]*@)?(\[[^\]]*\]|[^/:?]+)`, arg, 1)[0][1], "[]")
	is_exposed(host)
}

summary(server, host) := text if {
	regex.match(`^(10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$|\.(local|lan|internal|home\.arpa)$|^[\w-]+$`, host)
	text := sprintf("%s is reached over plain HTTP, so %s cross your local network in clear", [host, cargo(server)])
} else := sprintf("%s is reached over plain HTTP", [host])

cargo(server) := "its credentials, calls and results" if {
	some secret in server.secrets
	startswith(secret.pointer, "/config/")
} else := "its headers, calls and results" if {
	count(server.config.headers) > 0
} else := "its calls and results"

is_exposed(host) if {
	not lib.is_local(host)
	not host in data.params.L05.allowed_hosts
}
