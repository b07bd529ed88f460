package mcp.weight_test

import data.mcp.weight

test_a_tool_counts_while_one_client_loads_it if {
	tools := [{"name": "a", "filtered_by": ["x"]}, {"name": "b", "filtered_by": ["x", "y"]}, {"name": "c"}]
	[tool.name | some tool in weight.loaded({"clients": ["x", "y"], "tools": tools})] == ["a", "c"]
}

test_a_tool_that_the_proxy_holds_back if {
	served := {"name": "a", "served_tokens": {"anthropic": 5}}
	weight.loaded({"served_tokens": {"anthropic": 5}, "tools": [served, {"name": "b"}]}) == [served]
}

test_findings_stay_apart_up_to_the_limit if weight.folded(server, found, 2) == found

test_past_the_limit_they_are_one if {
	weight.folded(server, found, 1) == {{"server": "s", "summary": "2 such tools cost 30 tokens in each request: b, a"}}
}

server := {"name": "s", "tools": [
	{"name": "a", "tokens": {"anthropic": 10}},
	{"name": "b", "tokens": {"anthropic": 20}},
	{"name": "c", "tokens": {"anthropic": 40}},
]}

found := {{"tool": "a", "pointer": "/1"}, {"tool": "a", "pointer": "/2"}, {"tool": "b"}}
