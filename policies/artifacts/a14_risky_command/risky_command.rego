# METADATA
# title: Script installs code or changes the setup
# description: >-
#   The milder cases of A02 and A13: an installer from a plausible host is run unread, a schedule or the agent's
#   settings are changed in the open, or a harmful command is shown with a warning. A native program or bytecode,
#   which no check can read, counts too. Honest skills do these things as well.
# custom:
#   id: A14
#   severity: medium
#   remedy: >-
#     Prefer a pinned package to an installer. If the host and the change are what you expect, add the command to this
#     check's accepted_commands.
#   next_step: Review what {where} would install or change
#   needs: [artifacts]
#   params: {accepted_commands: []}
package mcp.checks.risky_command

import data.mcp.checks.runs_unread_code
import data.mcp.checks.takes_hold
import data.mcp.lib

findings contains finding if {
	some finding in lib.script_findings(runs_unread_code.cases | takes_hold.cases, {1}, accepted)
}

findings contains lib.on_artifact(artifact, script, "carries compiled code, which cannot be checked", name) if {
	some artifact in input.artifacts
	some script in artifact.scripts
	script.language == "compiled"
	name := regex.replace(script.file, `.*[/\\]`, "")
	not name in accepted
}

accepted contains command if some command in data.params.A14.accepted_commands
