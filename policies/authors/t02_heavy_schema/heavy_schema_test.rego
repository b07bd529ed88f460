package mcp.checks.heavy_schema_test

import data.mcp.checks.heavy_schema

test_the_cost_is_shared_among_the_tools if points(weighing([200, 100])) == [10]

test_each_doubling_costs_more if points(weighing([1200])) == [60]

test_within_the_margin if points(weighing([124])) == []

weighing(weights) := {"tools": [{"name": "t", "design": {"bare_tokens": tokens}} | some tokens in weights]}

points(server) := [finding.points | some finding in findings(server)]

test_the_heaviest_part_is_named if {
	paths := ["id", "filter", "filter/properties/a", "filter/properties/b"]
	params := [{"pointer": concat("", ["/input_schema/properties/", path])} | some path in paths]
	tool := object.union(weighing([500]).tools[0], {"params": params})
	some finding in findings({"tools": [tool]})
	endswith(finding.summary, "dropping filter saves about 375")
}

test_a_big_enum_is_left_to_x04 if {
	every tokens, want in {300: 0, 400: 1} {
		tool := object.union(weighing([tokens]).tools[0], {"enums": [{"size": 100}]})
		count(findings({"tools": [tool]})) == want with data.params.X04.max_values as 60
	}
}

findings(server) := found if {
	params := {"good_tokens": 100, "bad_tokens": 300, "margin": 0.25, "points": 40, "doubling_points": 10}
	servers := [object.union({"name": "s"}, server)]
	found := heavy_schema.findings with input.servers as servers with data.params.T02 as params
}
