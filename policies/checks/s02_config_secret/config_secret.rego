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
#   remedy: >-
#     Take the value out of the file, and have the client read it from an environment variable in its own way, or start
#     the server through a script that sets it. Change it if the file was ever shared.
#   next_step: Move the secret of {where} out of the config
#   cure: refer_to_secret
#   params:
#     ignored_kinds: [configured, opaque]
package mcp.checks.config_secret

# Several clients may read one file, and it holds the secret once.
findings contains object.union_n([finding, place(same), own_remedy(same)]) if {
	some key in {listing[0] | some listing in listings}
	same := [listing[1] | some listing in listings; listing[0] == key]
	[server, pointer, kind, file] := key
	summary := sprintf("%s in %s", [replace(kind, "_", " "), trim_prefix(pointer, "/config/")])
	finding := {"server": server, "pointer": pointer, "summary": summary, "evidence": file}
}

listings := [[[server.name, secret.pointer, secret.kind, file], secret] |
	some server in input.servers
	some secret in server.secrets
	startswith(secret.pointer, "/config/")
	not secret.placeholder
	not secret.kind in data.params.S02.ignored_kinds
	file := object.get(secret, "file", object.get(server, ["config", "file"], ""))
]

place(secrets) := object.filter(secrets[0], {"file", "line"})

# A reference helps only if every client that reads the file knows it.
own_remedy(secrets) := {"remedy": concat(" ", [way, "Change it if the file was ever shared."])} if {
	references := {secret.reference | some secret in secrets}
	count(references) > 0
	way := way_with(secrets[0].pointer, references)
} else := {}

way_with(pointer, references) := "Have the helper's command read the value from a variable or your keychain." if {
	pointer == "/config/auth/headersHelper"
} else := way_for("none") if {
	count(references) > 1
} else := way_for(min(references))

way_for(reference) := object.get(ways, reference, usual) if {
	usual := sprintf("Put the value into an environment variable NAME, and write %s in its place.", [reference])
}

ways := {
	"none": "The client expands no variable there. Remove the value, and start the server through a script that sets it.",
	"env_vars": "Remove the variable from env, name it in the entry's env_vars, and set it in your environment.",
	"env_http_headers": concat(" ", [
		"Remove the header, and name an environment variable that holds it in the entry's env_http_headers,",
		"or a bearer token's in bearer_token_env_var.",
	]),
	"env_keys": concat(" ", [
		"Remove the value, keep it among Goose's secrets, and name it in the entry's env_keys.",
		"A header or address can then say ${NAME}.",
	]),
	"${{ secrets.NAME }}": "Put the value into ~/.continue/.env as NAME, and write ${{ secrets.NAME }} in its place.",
}
