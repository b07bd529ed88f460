# METADATA
# title: Release is deprecated or yanked
# description: Its publisher has withdrawn it, so its faults will not be fixed.
# custom:
#   id: V06
#   severity: medium
#   layer: security
#   owasp: [MCP04]
#   remedy: Use the version or the package that replaces it, or add its name to this check's accepted_packages.
#   next_step: Replace {where} with a release that is maintained
#   needs: [releases.deprecated]
#   params: {accepted_packages: []}
package mcp.checks.withdrawn_release

import data.mcp.vetting

findings contains vetting.on_release(server, summary, release.deprecated) if {
	some server in input.servers
	some release in server.releases
	release.deprecated
	not release.name in data.params.V06.accepted_packages
	summary := sprintf("%s is deprecated or yanked", [vetting.label(release)])
}
