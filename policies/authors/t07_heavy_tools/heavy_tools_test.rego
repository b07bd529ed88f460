package mcp.checks.heavy_tools_test

import data.mcp.checks.heavy_tools

test_the_number_of_tools_plays_no_part if {
	points(weighing([300, 100])) == [10]
	points(weighing([300, 100, 300, 100])) == [10]
}

test_a_few_heavy_tools_are_free if points(weighing([9000, 100, 100, 100])) == []

test_a_little_over_leaves_nothing_to_cut if points(weighing([180, 180])) == []

weighing(weights) := {"tools": [{"name": "t", "tokens": {"anthropic": tokens}} | some tokens in weights]}

points(server) := [finding.points | some finding in findings(server)]

findings(server) := found if {
	params := {"good_tokens": 100, "bad_tokens": 300, "free_share": 0.25, "points": 40}
	servers := [object.union({"name": "s"}, server)]
	found := heavy_tools.findings with input.servers as servers with data.params.T07 as params
}
