# METADATA
# title: Dependency comes from no registry
# description: >-
#   It is taken from a repository or an address, where it can change at any time and no registry scans it. It was not
#   fetched, so nothing is known of its code.
# custom:
#   id: V08
#   severity: medium
#   layer: security
#   owasp: [MCP04]
#   remedy: Read that code, and then add the dependency's name to this check's accepted_packages.
#   next_step: Read the code that {where} would fetch from elsewhere
#   needs: [releases.dependencies]
#   params: {accepted_packages: []}
package mcp.checks.foreign_dependency

import data.mcp.lib
import data.mcp.vetting

findings contains vetting.on_release(server, summary, concat("\n", array.slice(sources, 0, 5))) if {
	some server in input.servers
	some release in server.releases
	foreign := [dependency |
		some dependency in release.dependencies
		dependency.ecosystem in {"git", "url"}
		not dependency.name in data.params.V08.accepted_packages
	]
	count(foreign) > 0
	names := sort({dependency.name | some dependency in foreign})
	summary := sprintf("%s takes %s from no registry", [release.name, lib.summarize(names, 3)])
	sources := [vetting.label(dependency) | some dependency in foreign]
}
