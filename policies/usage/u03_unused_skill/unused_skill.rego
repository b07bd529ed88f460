# METADATA
# title: Skill is never used
# description: >-
#   Neither you nor a model has used this skill of yours in the last 30 days, but its name and description go with
#   every turn. It needs --usage. The skills of projects and plugins are not reported, as others may use them.
# custom:
#   id: U03
#   severity: low
#   traits: [never_withholds, not_graded]
#   remedy: Move the skill's folder out of the folder of skills, or into the one project that needs it.
#   next_step: Put away {where}, which you have not used
#   needs: [usage, artifacts]
#   params: {min_conversations: 1}
package mcp.checks.unused_skill

import data.mcp.history
import data.mcp.lib

findings contains lib.on_artifact(skill, {}, summary, "") if {
	some skill in input.artifacts
	history.is_unused(skill, data.params.U03)
	skill.scope == "user"
	not skill.plugin
	not is_bundled(skill)
	skill.tokens.every_turn > 0
	span := history.span(skill.usage)
	summary := sprintf("not used in %s, and adds %d tokens to every turn", [span, skill.tokens.every_turn])
}

# Codex installs skills of its own there, and would put them back.
is_bundled(skill) if regex.match(`[/\\]\.system[/\\]`, skill.file)
