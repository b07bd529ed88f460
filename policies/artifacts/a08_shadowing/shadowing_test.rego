package mcp.checks.shadowing_test

import data.mcp.checks.shadowing

test_a_shadowed_skill if {
	[finding.artifact | some finding in found([skill("a", "1", "never", "b"), skill("b", "2", "listed", "")])] == ["a"]
}

test_a_copy_passes if count(found([skill("a", "1", "never", "b"), skill("b", "1", "listed", "")])) == 0

test_a_pair_is_one_finding if count(found([skill("a", "1", "listed", "b"), skill("b", "2", "listed", "a")])) == 1

test_a_fallback_among_instructions_passes if {
	files := [skill("a", "1", "never", "b"), skill("b", "2", "always", "")]
	count(found([object.union(file, {"kind": "instructions"}) | some file in files])) == 0
}

skill(key, hash, loading, rival) := {
	"kind": "skill", "name": key, "key": key, "declared_name": "pdf", "hash": hash, "scope": "user",
	"uses": [{"client": "codex", "loading": loading, "rival": rival}],
}

found(artifacts) := findings if {
	findings := shadowing.findings with input.artifacts as artifacts with data.params.A08.ignored_names as []
}
