# METADATA
# title: Registry is not allowed
# description: Another registry can serve any code under an allowed name.
# custom:
#   id: ALLOW03
#   severity: high
#   remedy: Fetch from a listed registry. Look at the entry's options and variables, and at .npmrc and uv.toml.
package allow_list.registries

import data.allow_list.lists
import data.mcp.lib

findings contains lib.on_config(server, "registries", sprintf("the registry %s is not on the list", [host]), host) if {
	some server in input.servers
	some host in server.config.registries
	not lists.has_host(lists.registries, host)
}
