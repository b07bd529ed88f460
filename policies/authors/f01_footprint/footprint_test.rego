package mcp.checks.footprint_test

import data.mcp.checks.footprint

test_the_highest_band_passed if {
	bands([10]) == []
	bands([11]) == ["yellow"]
	bands([21]) == ["red"]
}

test_one_finding_has_the_worse_band if bands([20, 1]) == ["red"]

test_tools_count_too if bands([1, 1]) == ["yellow"]

bands(weights) := [finding.band |
	some finding in findings({"design": {"phases": [{"tools": count(weights), "tokens": sum(weights)}]}})
]

findings(server) := found if {
	params := {"tokens": {"yellow": 10, "red": 20}, "tools": {"yellow": 1}}
	servers := [object.union({"name": "s"}, server)]
	found := footprint.findings with input.servers as servers with data.params.F01 as params
}
