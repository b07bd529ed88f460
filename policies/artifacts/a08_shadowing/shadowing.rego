# METADATA
# title: Two artifacts have one name
# description: >-
#   A client offers one skill, command or subagent under each name, or cannot tell two apart. So what you call may not
#   be what you reviewed, and a repository can put its own in the place of yours. Copies with the same files pass.
# custom:
#   id: A08
#   severity: medium
#   remedy: Rename or remove one of them.
#   next_step: Rename {where}, or what has the same name
#   needs: [artifacts]
#   params:
#     ignored_names: []
package mcp.checks.shadowing

import data.mcp.lib

findings contains lib.on_artifact(artifact, {}, summary, "") if {
	some artifact in input.artifacts
	artifact.kind != "instructions" # a client falls back from one such file to another by design
	some key in rivals_of(artifact)
	rival := by_key[key]
	rival.hash != artifact.hash
	not artifact.declared_name in data.params.A08.ignored_names
	uses := [use | some use in artifact.uses; use.rival == key]
	not is_told_of_rival(uses[0], artifact, rival)
	clients := concat(", ", [use.client | some use in uses])
	summary := sprintf("%s the %s %s in %s", [relation(uses[0]), rival.scope, rival.key, clients])
}

# Where both are offered, each names the other.
is_told_of_rival(use, artifact, rival) if {
	use.loading != "never"
	artifact.key < rival.key
	artifact.key in rivals_of(rival)
}

rivals_of(artifact) := {use.rival | some use in artifact.uses}

relation(use) := "is shadowed by" if {
	use.loading == "never"
} else := "shares its name with"

by_key := {key: holders[0] |
	some key in {artifact.key | some artifact in input.artifacts}
	holders := [artifact | some artifact in input.artifacts; artifact.key == key]
}
