package mcp.checks.large_enum_test

import data.mcp.checks.large_enum

test_each_large_enum_is_named if {
	enums := [
		{"pointer": "/a", "param": "country", "size": 51},
		{"pointer": "/b", "param": "", "size": 99},
		{"pointer": "/c", "param": "state", "size": 50},
	]
	tool := {"name": "t", "enums": enums, "tokens": {"anthropic": 600}}
	summaries := {finding.summary | some finding in findings([{"name": "s", "tools": [tool]}])}
	summaries == {"country has 51 values (limit 50)", "an enum has 99 values (limit 50)"}
}

test_served_without_its_schema if {
	tool := {"name": "t", "enums": [{"pointer": "/a", "param": "", "size": 99}], "served_tokens": {"anthropic": 20}}
	count(findings([{"name": "s", "tools": [tool]}])) == 0
}

findings(servers) := found if {
	params := {"max_values": 50, "max_listed": 3}
	found := large_enum.findings with input.servers as servers with data.params.W03 as params
}
