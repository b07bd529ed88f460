package mcp.checks.auto_approval_test

import data.mcp.checks.auto_approval

test_blanket if {
	every approved in [["*"], ["get", "put", "exec"], ["exec"], ["ex*"], ["e?ec"]] {
		count(findings(approving(approved))) == 1
	}
}

test_a_few_tools if count(findings(approving(["get", "put"]))) == 0

test_patterns_that_miss if count(findings(approving(["g*", "[e]xec", "{"]))) == 0

test_a_raw_query_runs_code_only_if_it_writes if {
	every expected, capabilities in [["executes", "reads_private"], ["executes", "writes"]] {
		tool := {"name": "query", "words": ["query"], "capabilities": capabilities}
		count(findings([{"name": "db", "config": {"auto_approve": ["query"]}, "tools": [tool]}])) == expected
	}
}

approving(names) := [{"name": "s", "config": {"auto_approve": names}, "tools": [
	{"name": "get", "capabilities": []},
	{"name": "put", "capabilities": ["writes"]},
	{"name": "exec", "capabilities": ["executes"]},
]}]

findings(servers) := found if {
	params := {"risky_capabilities": ["executes"]}
	found := auto_approval.findings with input.servers as servers with data.params.L06 as params
}
