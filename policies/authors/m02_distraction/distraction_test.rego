package mcp.checks.distraction_test

import data.mcp.checks.distraction

test_the_cost_is_capped if {
	points(firing(0.125)) == [20]
	points(firing(1)) == [40]
}

firing(share) := {"probe": {
	"distraction": {"value": share, "samples": 8},
	"distractions": [{"chosen": "a", "count": 1, "share": share, "query": "q"}],
}}

points(server) := [finding.points | some finding in findings(server)]

findings(server) := found if {
	params := {"points": 40, "bad_share": 0.25}
	servers := [object.union({"name": "s"}, server)]
	found := distraction.findings with input.servers as servers with data.params.M02 as params
}
