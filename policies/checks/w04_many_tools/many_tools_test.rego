package mcp.checks.many_tools_test

import data.mcp.checks.many_tools

test_over_the_limit if count(findings([{"name": "s", "tools": numbers.range(1, 31)}])) == 1

test_at_the_limit if count(findings([{"name": "s", "tools": numbers.range(1, 30)}])) == 0

test_many_light_tools_pass if {
	params := {"max_tools": 0, "many_tools": 1, "many_tokens": 100}
	every tokens, want in {50: 0, 51: 1} {
		servers := [{"name": "s", "tools": [{"tokens": {"anthropic": tokens}}, {"tokens": {"anthropic": tokens}}]}]
		count(many_tools.findings) == want with input.servers as servers with data.params.W04 as params
	}
}

findings(servers) := found if {
	params := {"max_tools": 30}
	found := many_tools.findings with input.servers as servers with data.params.W04 as params
}
