# METADATA
# title: Hook contacts a host that is not approved
# description: A hook runs without asking, and is handed prompts, commands and their results.
# custom:
#   id: ORG05
#   severity: high
#   remedy: Send it to the company's own service, or ask the security team for a review.
#   needs: [artifacts]
package org.hook_hosts

import data.mcp.lib
import data.org.approved_hosts

findings contains lib.on_artifact(artifact, script, sprintf("%s is not on the list of hosts", [host]), host) if {
	some artifact in input.artifacts
	artifact.kind == "hook"
	some script in artifact.scripts
	some host in script.hosts
	not approved_hosts.is_approved(host)
}
