# METADATA
# title: Anything may run without asking
# description: >-
#   With every command allowed, or the prompts switched off, any text that the model reads can have it act on your
#   machine. A skill's allowed-tools hold while it runs, also in a folder that you have not trusted. What a project
#   imposes on you is reported as A07, whose parameters say which rules and modes these are.
# custom:
#   id: A06
#   severity: medium
#   owasp: [MCP02]
#   remedy: Allow the commands that you need by name, and let the client ask for the rest.
#   next_step: Allow commands by name in {where}
#   needs: [artifacts]
#   params:
#     project_modes:
#       enableAllProjectMcpServers: ['true']
#       disableAllHooks: ['true']
#       approval_policy: [never]
package mcp.checks.blanket_permission

import data.mcp.checks.project_takes_over
import data.mcp.lib

findings contains lib.on_artifact(artifact, cause, cause.summary, cause.evidence) if {
	some artifact in input.artifacts
	artifact.scope != "managed"
	some cause in project_takes_over.causes(artifact)
	not project_takes_over.is_imposed(artifact, cause)
	is_worth_telling(artifact, cause)
}

findings contains lib.on_artifact(artifact, setting, "relaxes a safeguard for everyone who opens it", evidence) if {
	some artifact in input.artifacts
	lib.may_be_a_strangers(artifact)
	some setting in artifact.settings
	setting.value in data.params.A06.project_modes[project_takes_over.last_name(setting)]
	evidence := concat(" = ", [setting.key, setting.value])
}

findings contains lib.on_artifact(artifact, setting, "has packages installed from another registry", evidence) if {
	some artifact in input.artifacts
	lib.may_be_a_strangers(artifact)
	some setting in artifact.settings
	regex.match(data.params.A07.registries, setting.key)
	not regex.match(`^https?://(registry\.npmjs\.org|pypi\.org|localhost|127\.0\.0\.1)(:\d+)?(/|$)`, setting.value)
	not project_takes_over.harm(setting)
	evidence := concat(" = ", [setting.key, setting.value])
}

# A repository can bring the file that is meant to be the user's own.
is_worth_telling(artifact, _) if artifact.scope == "local"

is_worth_telling(_, cause) if cause.effect

is_worth_telling(_, cause) if project_takes_over.opens_the_machine(cause)

is_worth_telling(_, cause) if cause.value in data.params.A07.modes[project_takes_over.last_name(cause)]
