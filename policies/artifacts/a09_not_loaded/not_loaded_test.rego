package mcp.checks.not_loaded_test

import data.mcp.checks.not_loaded

test_only_an_invalid_one_is_reported if {
	count(found({"uses": [{"client": "codex", "cause": "invalid", "reason": "it has no description"}]})) == 1
	count(found({"uses": [{"client": "codex", "cause": "switched_off", "reason": "off"}]})) == 0
}

found(fields) := findings if {
	params := {"ignored_clients": []}
	artifact := object.union({"name": "a", "kind": "skill", "scope": "project", "clients": ["claude-code"]}, fields)
	findings := not_loaded.findings with input.artifacts as [artifact] with data.params as {"A09": params}
}
