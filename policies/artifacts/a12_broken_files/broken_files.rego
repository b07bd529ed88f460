# METADATA
# title: Files are broken, or could not be read
# description: >-
#   Front matter that does not parse, an import that leads nowhere or in a circle, and a file past a limit mean that
#   the agent loads something other than its author meant, or than was checked.
# custom:
#   id: A12
#   severity: low
#   remedy: Correct the file as the finding says.
#   next_step: Repair the broken files of {where}
#   needs: [artifacts]
#   params: {ignored_kinds: []}
package mcp.checks.broken_files

import data.mcp.lib

findings contains lib.on_artifact(artifact, problem, problem.message, "") if {
	some artifact in input.artifacts
	some problem in artifact.problems
	problem.kind != "link_outside"
	not problem.kind in data.params.A12.ignored_kinds
}
