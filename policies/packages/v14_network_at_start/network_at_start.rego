# METADATA
# title: Package uses the network before any tool is called
# description: >-
#   The sandbox stopped it. Many servers look for updates, send telemetry or call their own service when they start.
# custom:
#   id: V14
#   severity: low
#   layer: security
#   remedy: >-
#     See that the hosts belong to its job, and add them to this check's accepted_hosts. A sandbox can hold it to them
#     in daily use.
#   next_step: Review the hosts that {where} would contact
#   needs: [conduct.acts]
#   params: {accepted_hosts: []}
package mcp.checks.network_at_start

import data.mcp.lib
import data.mcp.vetting

findings contains vetting.on_conduct(server, summary, lib.summarize(addresses, 20)) if {
	some server in input.servers
	some during, when in vetting.when
	acts := [act |
		some act in vetting.acts(server, "network", data.params.V14.accepted_hosts)
		act.during == during
		object.get(act, "class", "") != "drop"
	]
	count(acts) > 0
	summary := sprintf("tries to reach %s%s", [lib.summarize(sort({act.subject | some act in acts}), 3), when])
	addresses := sort({address(act) | some act in acts})
}

address(act) := sprintf("%s (%s)", [act.subject, act.detail]) if {
	act.detail
} else := act.subject
