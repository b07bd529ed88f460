# METADATA
# title: Release has no provenance
# description: >-
#   Nothing ties what was published to a source and a build, so reading its repository says little about it. Many
#   honest packages have none.
# custom:
#   id: V09
#   severity: low
#   layer: security
#   owasp: [MCP04]
#   remedy: Ask its author to publish with provenance, or add its name to this check's accepted_packages.
#   next_step: Ask the author of {where} for provenance
#   needs: [releases.provenance]
#   params: {accepted_packages: []}
package mcp.checks.no_provenance

import data.mcp.vetting

findings contains object.union(vetting.on_release(server, summary, release.name), {"band": "green"}) if {
	some server in input.servers
	some release in server.releases
	release.provenance == "absent"
	not release.name in data.params.V09.accepted_packages
	summary := sprintf("%s does not say how it was built", [vetting.label(release)])
}
