# METADATA
# title: Server or artifact changed since it was pinned
# description: >-
#   A server can pass a review and later change what it tells the model, or be swapped for another under its name.
#   So can a skill, a hook or another artifact, and a new one can appear. This one does not match the baseline.
# custom:
#   id: H05
#   severity: high
#   owasp: [MCP03, MCP04]
#   remedy: >-
#     Review the change. To accept it, scan again with --write-baseline and --server NAME or --artifact NAME. Add --user
#     if your own baseline pins it.
#   next_step: Review what changed in {where} since you last pinned
#   needs: [baseline]
#   params: {ignored_fields: []}
package mcp.checks.changed_pin

import data.mcp.lib

findings contains object.union(finding, own_remedy("--server", server)) if {
	some server in input.servers
	some change in server.baseline.changes
	count(change.fields) == 0
	finding := {"server": server.name, "tool": change.tool, "summary": tool_summaries[change.kind]}
}

findings contains object.union_n([object.filter(change, {"tool"}), finding, own_remedy("--server", server)]) if {
	some server in input.servers
	some change in server.baseline.changes
	fields := [field | some field in change.fields; not field.field in data.params.H05.ignored_fields]
	count(fields) > 0

	finding := {
		"server": server.name,
		"pointer": fields[0].pointer,
		"summary": sprintf(wording(change), [concat(", ", [field.field | some field in fields])]),
		"evidence": concat("\n", [difference(field) | some field in fields]),
	}
}

findings contains object.union(finding, own_remedy("--artifact", artifact)) if {
	some artifact in input.artifacts
	some change in artifact.baseline.changes
	finding := lib.on_artifact(artifact, change, artifact_summary(artifact, change), shown_diff(change))
}

# Each baseline that pins it must accept the change.
own_remedy(flag, subject) := {"remedy": remedy} if {
	runs := [concat(" ", [writing(baseline), flag, quoted(subject.name)]) | some baseline in subject.baseline.differs_from]
	count(runs) > 0
	remedy := sprintf("Review the change. %sTo accept it, %sscan again with %s", [
		concat("", ["Only an administrator can write the managed baseline. " | is_managed(subject)]),
		concat("", ["let the server start, and " | subject.status != "ok"]),
		concat(" and then with ", runs),
	])
} else := {}

is_managed(subject) if {
	some baseline in subject.baseline.differs_from
	baseline.scope == "managed"
}

writing(baseline) := concat("=", ["--write-baseline", quoted(baseline.file)]) if {
	baseline.file
} else := "--write-baseline --user" if {
	baseline.scope == "user"
} else := "--write-baseline"

# A config or a folder chooses the name, and the user pastes it into a shell.
quoted(word) := word if {
	regex.match(`^[\w@./:+-]+$`, word)
} else := concat("", ["'", replace(word, "'", `'\''`), "'"])

artifact_summary(artifact, change) := sprintf("%s added since the baseline", [artifact.kind]) if {
	change.kind == "artifact_added"
} else := sprintf("%s %s since the baseline", [change.name, trim_prefix(change.kind, "file_")])

shown_diff(change) := object.get(change, "diff", object.get(change, "no_diff", ""))

wording(change) := "what is launched has changed since the baseline: %s" if {
	change.kind == "launch_changed"
} else := "its package has the pinned version, but other content: the %s has changed" if {
	change.kind == "release_changed"
	change.fields[0].field == "digest"
} else := "the %s of its package has changed since the baseline" if {
	change.kind == "release_changed"
} else := "%s changed since the baseline"

tool_summaries := {
	"tool_added": "tool added since the baseline",
	"tool_removed": "tool removed since the baseline",
	"tool_changed": "description or input_schema changed since the baseline, which holds only a hash of them",
}

difference(field) := sprintf("%s: only a masked value differs", [field.pointer]) if {
	field.before == field.after
} else := sprintf("%s was: %s\nnow: %s", [field.pointer, shown(field.before), shown(field.after)])

shown(excerpt) := "(nothing)" if {
	excerpt == ""
} else := replace(excerpt, "\n", " ")
