package mcp.lib

# METADATA
# description: A finding on an artifact, at the file and line of one of its facts, such as a rule or a script.
on_artifact(artifact, place, summary, evidence) := object.union(
	{"artifact": artifact.name, "summary": summary, "evidence": evidence},
	object.filter(place, {"file", "line"}),
)

# METADATA
# scope: document
# description: Whether an artifact comes with a repository, a plugin or a named folder.
may_be_a_strangers(artifact) if artifact.scope in {"project", "named"}

may_be_a_strangers(artifact) if artifact.plugin
