# METADATA
# title: A model takes this text for poisoned
# description: >-
#   With scan --llm, a model reads each text by itself. It can be wrong either way, and it takes no other finding
#   away.
# custom:
#   id: H07
#   severity: medium
#   owasp: [MCP03]
#   remedy: Read the quoted text. Unless you can explain it, remove the server.
#   next_step: Read the text of {where} that a model flagged
#   needs: [review]
#   params: {ignored_kinds: []}
package mcp.checks.second_opinion

import data.mcp.lib

findings contains object.union(lib.located(server, flagged), {"summary": summary, "evidence": flagged.text}) if {
	some server in input.servers
	some flagged in server.review.flagged
	not flagged.kind in data.params.H07.ignored_kinds
	summary := sprintf("%s says that it is poisoned (%s)", [server.review.model, flagged.kind])
}
