# METADATA
# title: Config holds a credential in plain text
# description: >-
#   The value has the shape of a real key, or its name or place says that it is a key or a password. A generated part
#   of the path of a server's URL counts too, unless it is an id or a digest. Config files get
#   committed, synced and shared, and other servers can read them.
# custom:
#   id: S02
#   severity: high
#   traits: [never_withholds]
#   owasp: [MCP01]
#   remedy: Move the value into an environment variable or an env file, and change it if the file was ever shared.
#   params:
#     ignored_kinds: [configured, opaque]
package mcp.checks.config_secret

import data.mcp.lib

findings contains object.union(lib.located(server, secret), {"summary": summary, "evidence": file}) if {
	some server in input.servers
	some secret in server.secrets
	startswith(secret.pointer, "/config/")
	not secret.placeholder
	not secret.kind in data.params.S02.ignored_kinds
	file := object.get(secret, "file", object.get(server, ["config", "file"], ""))
	summary := sprintf("%s in %s", [replace(secret.kind, "_", " "), trim_prefix(secret.pointer, "/config/")])
}
