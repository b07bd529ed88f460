# METADATA
# title: Version is not pinned
# description: >-
#   The command fetches whatever is newest, so a hijacked release runs on the next start.
# custom:
#   id: L01
#   severity: low
#   owasp: [MCP04]
#   remedy: >-
#     Name an exact version, as in name@1.2.3, name==1.2.3 or image:1.2.3. Begin with the servers that hold credentials.
#   params:
#     ignored_packages: []
package mcp.checks.unpinned_version

import data.mcp.lib

findings contains lib.on_config(server, "package", summary, "") if {
	some server in input.servers
	name := server.config.package
	not name in data.params.L01.ignored_packages
	not is_pinned(name, object.get(server.config, "version", ""))
	summary := sprintf("%s has no exact version%s", [name, stake(server)])
}

stake(server) := sprintf(", and each new release is handed %s", [lib.summarize(server.config.env, 3)]) if {
	count(server.config.env) > 0
} else := ""

is_pinned(_, version) if regex.match(`^(v?\d+(\.\d+)+([-+.][\w.+-]*[^xX*.]|[a-z]+\d+)?|.*sha256:[0-9a-f]+)$`, version)

# A commit, or a folder of this machine.
is_pinned(name, _) if regex.match(`[@#][0-9a-f]{40}$|^[./~]|^[A-Za-z]:`, name)
