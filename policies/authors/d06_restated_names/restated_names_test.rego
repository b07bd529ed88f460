package mcp.checks.restated_names_test

import data.mcp.checks.restated_names

test_it_costs_its_share_at_any_size if {
	points([0, 0, 5, 5]) == [50]
	points([0, 1, 1, 5, 5, 5]) == [50]
}

test_a_few_short_ones_pass if points([0, 0, 5, 5, 5]) == []

test_one_short_one_passes if points([0]) == []

points(added) := [finding.points | some finding in found] if {
	design := {"words": 4, "specific_words": 2, "vague_words": 0, "shared_with": 0}
	tools := [{"name": "t", "description": "d", "design": object.union(design, {"added_words": n})} | some n in added]
	params := {"added_words": 2, "min_share": 0.5, "points": 100}
	servers := [{"name": "s", "tools": tools}]
	found := restated_names.findings with input.servers as servers with data.params.D06 as params
}
