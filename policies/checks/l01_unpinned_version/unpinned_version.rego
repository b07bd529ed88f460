# METADATA
# title: Version is not pinned
# description: >-
#   The command fetches whatever is newest, so a hijacked release runs on the next start. A package of a
#   well-known publisher passes while its entry hands it no secret or address. A variable counts as a secret
#   if its value is one, or if its name has one of the secret_words.
# custom:
#   id: L01
#   severity: low
#   owasp: [MCP04]
#   remedy: >-
#     Name an exact version, as in name@1.2.3, name==1.2.3, image:1.2.3 or git+URL@COMMIT.
#     Begin with the servers that hold credentials.
#   next_step: Pin the version of {where}
#   cure: pin_version
#   params:
#     ignored_packages: []
#     secret_words: [key, apikey, token, secret, password, passwd, pass, pwd, pat, credential, credentials, cookie, dsn,
#       profile, kubeconfig, auth, authorization]
#     known_publishers: ["@modelcontextprotocol/", "@anthropic-ai/", "@openai/", "@microsoft/", "@playwright/",
#       "@azure/", "@google/", "@aws/", "@cloudflare/", mcr.microsoft.com/, ghcr.io/github/]
package mcp.checks.unpinned_version

import data.mcp.lib

findings contains lib.on_config(server, "package", summary, "") if {
	some server in input.servers
	not server.config.target # it has no command, and its release tells the version
	name := server.config.package
	not name in data.params.L01.ignored_packages
	not is_pinned(name, object.get(server.config, "version", ""))
	not is_low_risk(server, name, object.get(server.config, "version", ""))
	summary := sprintf("%s has no exact version%s", [name, stake(server)])
}

# A package beside that one, or behind a wrapper or a bridge.
findings contains lib.on_config(server, sprintf("packages/%d", [i]), summary, "") if {
	some server in input.servers
	not server.config.target
	some i, other in server.config.packages
	other.ecosystem in {"npm", "pypi", "oci", "golang", "jsr", "nuget", "git"}
	not is_judged_as_written(other, server.config)
	not other.name in data.params.L01.ignored_packages
	version := object.get(other, "version", "")
	not is_pinned(concat("@", [other.name, version]), version)
	not is_low_risk(server, other.name, version)
	summary := sprintf("%s has no exact version%s", [other.name, stake(server)])
}

is_judged_as_written(other, config) if folded(other.name) == folded(config.package)

is_judged_as_written(other, config) if {
	other.ecosystem in {"oci", "git"}
	written := concat("@", [config.package, object.get(config, "version", "")])
	contains(lower(written), regex.replace(lower(other.name), `^.*/`, ""))
}

is_judged_as_written(other, config) if startswith(config.version, concat("", ["npm:", other.name]))

is_judged_as_written(other, config) if {
	other.name == "mcp-checkup"
	config.behind
}

folded(name) := regex.replace(lower(name), `[-_.]+`, "-")

stake(server) := sprintf(", and each new release is handed %s", [lib.summarize(names, 3)]) if {
	names := [name | some name in server.config.env; holds_a_secret(server, name)]
	count(names) > 0
} else := ", and each new release is handed the secret in its entry" if {
	some secret in server.secrets
	startswith(secret.pointer, "/config/")
	not startswith(secret.pointer, "/config/env/")
	not secret.placeholder
} else := ""

holds_a_secret(server, name) if {
	some secret in secrets_in(server, name)
	not secret.placeholder
	not secret.kind in {"configured", "opaque"}
}

# A value that comes from the environment is not seen, so its name must tell.
holds_a_secret(server, name) if {
	every secret in secrets_in(server, name) { not secret.placeholder }
	some word in regex.split(`[^a-z]+`, lower(name))
	word in data.params.L01.secret_words
}

secrets_in(server, name) := {secret |
	some secret in server.secrets
	secret.pointer == concat("", ["/config/env/", name])
}

is_low_risk(server, name, version) if {
	strings.any_prefix_match(name, data.params.L01.known_publishers)
	stake(server) == ""
	not has_an_address(server)

	# In place of a version there may be an address or an alias, which is anyone's code.
	regex.match(`^[\w.^~*<>=-]*$`, version)
}

has_an_address(server) if {
	some arg in server.config.args
	contains(arg, "://")
}

has_an_address(server) if {
	some name in server.config.env
	regex.match(`(?i)(url|uri|connection_string)$`, name)
}

is_pinned(_, version) if regex.match(`^(v?\d+(\.\d+)+([-+.][\w.+-]*[^xX*.]|[a-z]+\d+)?|.*sha256:[0-9a-f]+)$`, version)

# A commit, or a folder of this machine.
is_pinned(name, _) if regex.match(`[@#][0-9a-f]{40}$|^[./~]|^[A-Za-z]:`, name)
