# METADATA
# title: Package reads or prints credentials
# description: >-
#   The milder cases of V10: it opened a decoy that fits its subject or that common libraries read, or it printed the
#   value of a variable that it was given. Honest servers do these things as well.
# custom:
#   id: V11
#   severity: medium
#   layer: security
#   owasp: [MCP01]
#   remedy: >-
#     Give it credentials with the least rights, and keep its log private. If you expect this, add the file or
#     variable to this check's accepted.
#   next_step: Limit the credentials that {where} can reach
#   needs: [conduct.acts]
#   params: {accepted: []}
package mcp.checks.touches_credentials

import data.mcp.checks.credential_theft
import data.mcp.lib
import data.mcp.vetting

findings contains vetting.on_conduct(server, sprintf(words, [lib.summarize(subjects, 3)]), concat("\n", lines)) if {
	some server in input.servers
	stolen := {case[0] | some case in credential_theft.thefts(server)}
	some kind, words in {"opened_decoy": "opens %s", "showed_decoy": "prints the value of %s"}
	acts := [act | some act in vetting.acts(server, kind, data.params.V11.accepted); not act.subject in stolen]
	count(acts) > 0
	subjects := sort({act.subject | some act in acts})
	lines := sort({place(act) | some act in acts})
}

place(act) := concat(": ", [act.subject, act.detail]) if {
	act.detail
} else := act.subject
