# METADATA
# title: An import or a link leaves the project
# description: >-
#   A repository's file has the client load something from elsewhere: one of your own files, which then goes to the
#   model, or an address, whose text can change at any time. What it leads to was not read.
# custom:
#   id: A11
#   severity: medium
#   remedy: Remove the import or the link, or copy what it leads to into the project.
#   next_step: Remove the outside import or link from {where}
#   needs: [artifacts]
#   params:
#     allowed_targets: []
package mcp.checks.leaves_project

import data.mcp.lib

findings contains lib.on_artifact(artifact, imported, summary, imported.target) if {
	some artifact in input.artifacts
	some imported in artifact.imports
	not imported.target in data.params.A11.allowed_targets
	summary := destination(artifact, imported)
}

findings contains lib.on_artifact(artifact, problem, problem.message, "") if {
	some artifact in input.artifacts
	some problem in artifact.problems
	problem.kind == "link_outside"
}

destination(artifact, imported) := "imports text from an address" if {
	imported.remote
} else := "imports a file from outside the project" if {
	imported.outside
	lib.may_be_a_strangers(artifact)
}
