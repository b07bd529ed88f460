package mcp.checks.oversized_test

import data.mcp.checks.oversized

test_only_what_goes_with_every_turn_counts if {
	count(found({"tokens": {"every_turn": 101, "on_demand": 0}})) == 1
	count(found({"tokens": {"every_turn": 100, "on_demand": 9000}})) == 0
}

found(fields) := findings if {
	params := {"max_tokens": 100}
	artifact := object.union({"name": "a", "kind": "skill", "scope": "project", "clients": ["claude-code"]}, fields)
	findings := oversized.findings with input.artifacts as [artifact] with data.params as {"A10": params}
}
