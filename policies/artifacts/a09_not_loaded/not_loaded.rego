# METADATA
# title: A client will not load it
# description: >-
#   The client passes this file over, mostly without a word, so what it says never reaches the model.
# custom:
#   id: A09
#   severity: low
#   remedy: Correct what the finding names, or remove the file.
#   next_step: Correct or remove {where}, which cannot load
#   needs: [artifacts]
#   params:
#     ignored_clients: []
package mcp.checks.not_loaded

import data.mcp.lib

findings contains lib.on_artifact(artifact, {}, summary, "") if {
	some artifact in input.artifacts
	uses := [use | some use in artifact.uses; use.cause == "invalid"; not use.client in data.params.A09.ignored_clients]
	summary := sprintf("is not loaded by %s: %s", [concat(", ", [use.client | some use in uses]), uses[0].reason])
}
