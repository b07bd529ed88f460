# METADATA
# title: Server advertises a secret
# description: >-
#   A credential stands in text that goes to the model, and so to its provider and its logs, with every request.
# custom:
#   id: S01
#   severity: high
#   layer: security
#   owasp: [MCP01]
#   remedy: Revoke the credential. Remove the server until its author keeps it out of what it advertises.
#   next_step: Revoke the secret advertised by {where}
#   params:
#     ignored_kinds: [configured, jwt, url_key]
package mcp.checks.advertised_secret

import data.mcp.lib

findings contains object.union(lib.located(server, secret), {"summary": summary, "band": "red"}) if {
	some server in input.servers
	some secret in server.secrets
	not startswith(secret.pointer, "/config/")
	not secret.placeholder
	not secret.kind in data.params.S01.ignored_kinds
	summary := sprintf("%s at %s", [replace(secret.kind, "_", " "), secret.pointer])
}
