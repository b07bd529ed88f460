# METADATA
# title: Release is very young
# description: A release from a stolen account is often found and removed within days, and this one has not had them.
# custom:
#   id: V07
#   severity: low
#   layer: security
#   owasp: [MCP04]
#   remedy: Use an earlier version, or wait a few days.
#   next_step: Wait a few days for {where}, or use an earlier version
#   needs: [releases.published]
#   params: {min_days: 3}
package mcp.checks.young_release

import data.mcp.vetting

findings contains vetting.on_release(server, summary, release.published) if {
	some server in input.servers
	some release in server.releases
	release.age_days < data.params.V07.min_days
	summary := sprintf("%s is less than %v days old", [vetting.label(release), data.params.V07.min_days])
}
