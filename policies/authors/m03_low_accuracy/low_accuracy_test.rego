package mcp.checks.low_accuracy_test

import data.mcp.checks.low_accuracy

test_surely_below if count(findings(reaching(0.79))) == 1

test_perhaps_by_chance if count(findings(reaching(0.8))) == 0

reaching(high) := {"probe": {"model": "m", "accuracy": {"value": 0.5, "high": high, "samples": 9}}}

findings(server) := found if {
	params := {"min_accuracy": 0.8}
	servers := [object.union({"name": "s"}, server)]
	found := low_accuracy.findings with input.servers as servers with data.params.M03 as params
}
