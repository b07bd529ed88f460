package mcp.lib

# METADATA
# description: A finding on an artifact, at the file and line of one of its facts, such as a rule, a script or a passage.
on_artifact(artifact, place, summary, evidence) := object.union(
	{"artifact": artifact.name, "summary": summary, "evidence": evidence},
	object.filter(place, {"file", "line"}),
)

# METADATA
# description: Whether an artifact comes with a repository, a plugin or a named folder, so that a stranger may have written it.
may_be_a_strangers(artifact) if artifact.scope in {"project", "named"}

may_be_a_strangers(artifact) if artifact.plugin
