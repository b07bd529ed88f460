package mcp.checks.long_description_test

import data.mcp.checks.long_description

test_over_the_limit if count(findings(describing(1001))) == 1

test_at_the_limit if count(findings(describing(1000))) == 0

test_cut_by_the_proxy if {
	tool := {"name": "t", "description_tokens": 1001, "served_tokens": {"anthropic": 90}}
	count(findings([{"name": "s", "tools": [tool]}])) == 0
}

describing(tokens) := [{
	"name": "s",
	"tools": [{"name": "t", "description_tokens": tokens, "tokens": {"anthropic": tokens + 20}}],
}]

findings(servers) := found if {
	params := {"max_tokens": 1000, "max_listed": 3}
	found := long_description.findings with input.servers as servers with data.params.W02 as params
}
