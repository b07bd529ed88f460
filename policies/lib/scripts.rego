package mcp.lib

# METADATA
# description: Whether a script or a step has one of a set of effects.
does(doer, effects) if {
	some effect in doer.effects
	effect in effects
}

# METADATA
# description: The hosts of a step that are neither this machine nor its network, and whose names are known.
outside_hosts(step) := [host | some host in step.hosts; not host.kind in {"local", "private", "variable"}]

# METADATA
# description: What a check holds against a step. Of several cases on one line, that with the highest rank counts.
script_case(artifact, script, step, rank, summary) := [place, rank, summary, step.text] if {
	place := [artifact.name, script.file, step.line]
}

# METADATA
# description: >-
#   The lines whose highest rank is among these and whose command is not accepted. Those of one file that have the
#   same summary are one finding, at the first of them.
script_findings(cases, ranks, accepted) := findings if {
	gravest := object.union_n([{json.marshal(case[0]): case} | some case in sort(cases)])
	repeats := object.union_n([{json.marshal([name, file, summary]): {json.marshal(line): [line, text]}} |
		some [[name, file, line], rank, summary, text] in gravest
		rank in ranks
		not text in accepted
	])
	findings := {finding |
		some key, places in repeats
		[name, file, summary] := json.unmarshal(key)
		[line, text] := min([place | some place in places])
		told := with_repeats(summary, count(places))
		finding := {"artifact": name, "file": file, "line": line, "summary": told, "evidence": text}
	}
}

# METADATA
# description: A summary that says on how many lines it holds, if that is more than one.
with_repeats(summary, lines) := summary if {
	lines == 1
} else := sprintf("%s (on %d lines)", [summary, lines])

# METADATA
# description: The steps of a script at some indexes, such as those in a step's `from` or `runs`.
steps_at(script, indexes) := [step | some i in indexes; step := script.steps[i]]
