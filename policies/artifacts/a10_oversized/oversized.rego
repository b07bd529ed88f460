# METADATA
# title: Heavy text goes with every turn
# description: >-
#   An instruction file is paid for on each request, whatever the task, and a model follows a long one less well.
# custom:
#   id: A10
#   severity: low
#   remedy: Keep what every task needs, and move the rest into a skill or a rule for certain paths.
#   next_step: Shorten {where} to what every task needs
#   needs: [artifacts]
#   params:
#     max_tokens: 5000
package mcp.checks.oversized

import data.mcp.lib

findings contains lib.on_artifact(artifact, {}, summary, "") if {
	some artifact in input.artifacts
	artifact.tokens.every_turn > data.params.A10.max_tokens
	summary := sprintf("adds %d tokens to every turn (limit %d)", [artifact.tokens.every_turn, data.params.A10.max_tokens])
}
