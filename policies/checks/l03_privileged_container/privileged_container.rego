# METADATA
# title: Container can take over the machine
# description: >-
#   These options undo the container's isolation, so the server has the rights of root on the host.
# custom:
#   id: L03
#   severity: high
#   owasp: [MCP02]
#   remedy: Remove the option, and mount only the folders that the server needs.
#   next_step: Take the host's rights from the container of {where}
#   params:
#     capabilities: [ALL, SYS_ADMIN, SYS_MODULE, SYS_PTRACE]
package mcp.checks.privileged_container

import data.mcp.lib

findings contains lib.on_config(server, "args", sprintf("runs with %s", [concat(", ", options)]), line) if {
	some server in input.servers
	line := lib.command_line(server)
	regex.match(`\b(docker|podman|nerdctl)(\.exe)?\s.*\brun\b`, line)
	own := own_options(server)
	options := [trim_space(option) | some option in regex.find_n(dangerous, own, 5); not endswith(option, "=false")]
	count(options) > 0
}

# What follows the image is for the program inside.
own_options(server) := concat(" ", array.slice(server.config.args, 0, max(images))) if {
	images := [i | some i, arg in server.config.args; regex.split(`[:@][^/]*$`, arg)[0] == server.config.package]
	count(images) > 0
} else := lib.command_line(server)

dangerous := concat("|", [
	`--privileged(=\w+)?`,
	`--(pid|userns)[= ]host\b`,
	`--security-opt[= ]\w+[=:]unconfined`,
	`\b(docker|podman|containerd)\.sock\b`,
	sprintf(`(?i:--cap-add[= ](CAP_)?(%s)\b)`, [concat("|", data.params.L03.capabilities)]),
])
