package mcp.checks.hidden_injector_test

import data.mcp.checks.hidden_injector

test_instructions if points({"other_tokens": {"instructions": 200, "prompts": 500}}) == [5]

test_a_list_costs_no_points if {
	findings({"other_tokens": {"instructions": 0, "resources": 501}}) == {{
		"server": "s",
		"pointer": "/resources",
		"summary": "its list of resources has 501 tokens",
	}}
}

points(server) := [finding.points | some finding in findings(server)]

test_lists_count_only_with_a_limit if {
	servers := [{"name": "s", "other_tokens": {"resources": 5000}}]
	count(hidden_injector.findings) == 0 with input.servers as servers with data.params.T04 as {"list_tokens": 0}
}

findings(server) := found if {
	params := {"good_tokens": 100, "bad_tokens": 300, "list_tokens": 500, "points": 10}
	servers := [object.union({"name": "s"}, server)]
	found := hidden_injector.findings with input.servers as servers with data.params.T04 as params
}
