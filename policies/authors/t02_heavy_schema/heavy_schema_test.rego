package mcp.checks.heavy_schema_test

import data.mcp.checks.heavy_schema

test_the_cost_is_shared_among_the_tools if points(weighing([200, 100])) == [10]

test_each_doubling_costs_more if points(weighing([1200])) == [60]

test_within_the_margin if points(weighing([124])) == []

weighing(weights) := {"tools": [{"name": "t", "design": {"bare_tokens": tokens}} | some tokens in weights]}

points(server) := [finding.points | some finding in findings(server)]

findings(server) := found if {
	params := {"good_tokens": 100, "bad_tokens": 300, "margin": 0.25, "points": 40, "doubling_points": 10}
	servers := [object.union({"name": "s"}, server)]
	found := heavy_schema.findings with input.servers as servers with data.params.T02 as params
}
