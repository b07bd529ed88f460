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
# description: One finding for each line whose highest rank is among these.
script_findings(cases, ranks) := {finding |
	gravest := object.union_n([{json.marshal(case[0]): case} | some case in sort(cases)])
	some [[name, file, line], rank, summary, text] in gravest
	rank in ranks
	finding := {"artifact": name, "file": file, "line": line, "summary": summary, "evidence": text}
}

# METADATA
# description: The steps of a script at some indexes, such as those in a step's `from` or `runs`.
steps_at(script, indexes) := [step | some i in indexes; step := script.steps[i]]
