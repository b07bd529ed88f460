# METADATA
# title: Server is given the whole home or disk
# description: >-
#   That includes SSH keys, browser profiles and the configs of every other server.
# custom:
#   id: L04
#   severity: medium
#   owasp: [MCP02]
#   remedy: Give it only the folders of the projects that you work on.
#   next_step: Give {where} only your project folders
#   params:
#     more_folders: []
package mcp.checks.broad_folder

import data.mcp.lib

findings contains lib.on_config(server, sprintf("args/%d", [i]), sprintf("is given %s", [folder]), "") if {
	some server in input.servers
	not server.config.sandbox
	some i, arg in server.config.args
	folder := named_folder(arg, array.slice(server.config.args, i - 1, i))
	is_broad(folder)
	not regex.match(web_path, concat(" ", array.slice(server.config.args, i - 1, i + 1)))
}

# A confined server sees what its sandbox names, whatever its arguments say.
findings contains lib.on_config(server, sprintf("sandbox/%s/%d", [kind, i]), sprintf("is given %s", [folder]), "") if {
	some server in input.servers
	some kind, folders in {"read": server.config.sandbox.read, "write": server.config.sandbox.write}
	some i, folder in folders
	is_broad(folder)
}

web_path := `(?i)--[\w-]*(base-?path|prefix|url|route|endpoint|http)[\w-]*[ =]/$`

# A container's mount is SOURCE:TARGET, or has source=SOURCE.
named_folder(arg, before) := regex.find_all_string_submatch_n(`^(?:--\w+=)?((?:\w:)?[^:]*)`, arg, 1)[0][1] if {
	regex.match(`^(-v|--volume)[ =]`, concat(" ", array.concat(before, [arg])))
} else := regex.replace(arg, `^(?:.*\b(?:source|src)=([^,]*).*|--volume=([^:]*).*|--[\w-]+=(.*))$`, "$1$2$3")

is_broad(folder) if {
	regex.match(broad, folder)
	not regex.match(`Users[\\/]+(Shared|Public)[\\/]*$`, folder)
}

is_broad(folder) if folder in data.params.L04.more_folders

broad := concat("", [
	`^(/|(~|/root|/(var/home|home|Users)(/[^/]+)?|[A-Za-z]:([\\/]+Users([\\/]+[^\\/]+)?)?`,
	`|\$\{?(env:)?(HOME|USERPROFILE|userHome)\}?|%USERPROFILE%)[\\/]*)$`,
])
