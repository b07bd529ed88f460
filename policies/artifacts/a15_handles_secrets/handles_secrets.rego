# METADATA
# title: Script handles secrets or your work
# description: >-
#   The milder cases of A03 and A04: a command reads a file of tokens, or sends something private to a known service
#   or to a host that is given elsewhere. That may well be its purpose.
# custom:
#   id: A15
#   severity: medium
#   remedy: >-
#     Remove it, unless it needs this data and you trust the receiver. Then add the command to this check's
#     accepted_commands.
#   next_step: Review what {where} would do with your secrets
#   needs: [artifacts]
#   params: {accepted_commands: []}
package mcp.checks.handles_secrets

import data.mcp.checks.reads_secrets
import data.mcp.checks.sends_out
import data.mcp.lib

findings contains finding if {
	some finding in lib.script_findings(reads_secrets.cases | sends_out.cases, {1}, accepted)
}

accepted contains command if some command in data.params.A15.accepted_commands
