# METADATA
# title: Host is not allowed
# description: A server sends what it is given to the hosts that its entry names.
# custom:
#   id: ALLOW04
#   severity: high
#   remedy: Point the server at a listed host, or ask for a review.
package allow_list.hosts

import data.allow_list.lists
import data.mcp.lib

findings contains lib.on_config(server, "hosts", sprintf("the host %s is not on the list", [host]), host) if {
	some server in input.servers
	registries := {host | some host in server.config.registries}
	some host in server.config.hosts
	not host in registries
	not lists.has_host(lists.hosts, host)
}
