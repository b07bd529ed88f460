# METADATA
# title: Package is not allowed
# description: A package runs with the user's rights, so only those on the list may be started.
# custom:
#   id: ALLOW02
#   severity: high
#   remedy: Use a listed package at a listed version, or ask for a review.
package allow_list.packages

import data.allow_list.lists
import data.mcp.lib

findings contains lib.on_config(server, "packages", summary, found.purl) if {
	some server in input.servers
	some found in server.config.packages
	not [found.ecosystem, found.name, ""] in lists.packages
	version := object.get(found, "version", "")
	not [found.ecosystem, found.name, version] in lists.packages
	spec := trim_suffix(concat("@", [found.name, version]), "@")
	summary := sprintf("the %s package %s is not on the list", [found.ecosystem, spec])
}
