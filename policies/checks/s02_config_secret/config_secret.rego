# METADATA
# title: Config holds a credential in plain text
# description: >-
#   The value has the shape of a real key, or its name or place says that it is a key or a password. A generated part
#   of the path of a server's URL counts too, unless it is an id or a digest. Under a name that can only mean a
#   password, any value counts, except a reference, a stand-in, a product's default such as postgres, a switch value,
#   a path, an address and a number of up to four digits. A real password that looks like one of these is missed, and so
#   is a plain word under a name that may mean something else, such as AUTH or -p. Config files get
#   committed, synced and shared, and other servers can read them.
# custom:
#   id: S02
#   severity: high
#   traits: [never_withholds]
#   owasp: [MCP01]
#   remedy: Move the value into an environment variable or an env file, and change it if the file was ever shared.
#   next_step: Move the secret of {where} out of its config
#   cure: refer_to_secret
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
