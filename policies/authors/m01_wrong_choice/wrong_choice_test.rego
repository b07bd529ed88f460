package mcp.checks.wrong_choice_test

import data.mcp.checks.wrong_choice

test_a_mistake_costs_its_share if {
	points(choosing("golden", false)) == [25]
	points(choosing("proxy", false)) == [15]
}

test_a_right_choice if points(choosing("golden", true)) == []

choosing(queries, correct) := {"probe": {
	"queries": queries,
	"choices": [{"expected": "a", "chosen": "b", "correct": correct, "count": 1, "share": 0.25, "query": "q"}],
}}

points(server) := [finding.points | some finding in findings(server)]

findings(server) := found if {
	params := {"points": {"golden": 100, "proxy": 60}}
	servers := [object.union({"name": "s"}, server)]
	found := wrong_choice.findings with input.servers as servers with data.params.M01 as params
}
