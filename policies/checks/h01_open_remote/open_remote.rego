# METADATA
# title: Remote server has no credentials
# description: >-
#   The entry sends no key or token to a server on another machine. Unless the network or a client certificate
#   guards that server, anyone can use it. An https server must have answered, because the entry of one with
#   OAuth looks the same.
# custom:
#   id: H01
#   severity: high
#   owasp: [MCP07]
#   remedy: >-
#     Require a login on the server, and add its token to the entry's headers through an environment variable. If it is
#     meant to be public, add its host to this check's public_hosts.
#   next_step: Add a login to {where}
#   params:
#     public_hosts: []
#     credential_words: [auth, key, token, secret, cookie, credential, password, session, signature, jwt]
package mcp.checks.open_remote

import data.mcp.lib

findings contains {"server": server.name, "pointer": "/config/url", "summary": summary, "evidence": url} if {
	some server in input.servers
	seems_open(server)
	not lib.is_local(server.config.host)
	not regex.match(`^host\.(docker|containers)\.internal$`, server.config.host)
	not server.config.host in data.params.H01.public_hosts
	not has_credentials(server)
	url := object.get(server.config, "url", "")
	summary := sprintf("%s is configured without credentials%s", [server.config.host, caveat(server)])
}

seems_open(server) if server.status == "ok"

# The protocol allows OAuth only over https.
seems_open(server) if {
	server.status != "needs_login"
	startswith(lower(server.config.url), "http://")
}

caveat(server) := " (not reached, so it may yet demand a login)" if server.status != "ok"

else := ""

has_credentials(server) if count(server.config.auth) > 0

has_credentials(server) if {
	some name in array.concat(server.config.headers, server.config.query)
	some word in data.params.H01.credential_words
	contains(lower(name), word)
}

has_credentials(server) if {
	some secret in server.secrets
	secret.pointer == "/config/url"
	secret.kind != "opaque"
}
