package mcp.checks.long_prose_test

import data.mcp.checks.long_prose

test_beyond_the_allowance if points(with_prose(150, [])) == [20]

test_a_parameter_adds_to_it if points(with_prose(150, [{}])) == []

test_within_the_margin if points(with_prose(124, [])) == []

with_prose(tokens, params) := {"tools": [{
	"name": "t",
	"params": params,
	"tokens": {"anthropic": tokens + 20},
	"design": {"bare_tokens": 20},
}]}

points(server) := [finding.points | some finding in findings(server)]

findings(server) := found if {
	params := {"tool_tokens": 100, "param_tokens": 50, "bad_excess": 100, "margin": 0.25, "points": 40}
	servers := [object.union({"name": "s"}, server)]
	found := long_prose.findings with input.servers as servers with data.params.T03 as params
}
