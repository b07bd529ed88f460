# METADATA
# title: Source holds a credential
# description: Whoever gets the package gets the credential. One that reads like an example is only orange.
# custom:
#   id: S03
#   severity: high
#   layer: security
#   remedy: Revoke it, and read it from the environment.
#   needs: [design]
#   params:
#     ignored_kinds: []
#     example_kinds: [connection_string, credential, url_key, bearer_token, jwt]
package mcp.checks.secret_in_source

findings contains {"server": server.name, "pointer": pointer, "summary": summary, "band": band} if {
	some server in input.servers
	some i, secret in server.code.secrets
	not secret.kind in data.params.S03.ignored_kinds
	[band, remark] := verdict(secret, data.params.S03.example_kinds)
	pointer := sprintf("/code/secrets/%d", [i])
	summary := sprintf("hardcoded secret: %s%s", [replace(secret.kind, "_", " "), remark])
}

# Documentation is full of examples of these kinds.
verdict(secret, example_kinds) := ["red", ""] if {
	not secret.placeholder
} else := ["orange", ", which may be an example"] if {
	not secret.kind in example_kinds
}
