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

test_everything_of_a_server_that_only_reads if {
	server := {"name": "s", "config": {"auto_approve": ["*"]}, "tools": [{"name": "get", "capabilities": []}]}
	count(findings([server])) == 0
	count(findings([object.union(server, {"status": "failed", "tools": []})])) == 1
}

test_each_client_by_its_own_rules if {
	config := {"auto_approve": ["*", "get"], "approvals": {"x": ["*"], "y": ["get"]}}
	every rules, expected in {
		{"filtered_by": ["x"]}: 0,
		{"asked_by": ["x"]}: 0,
		{"filtered_by": ["y"]}: 1,
		{"filtered_by": ["x"], "on_demand": true}: 1,
	} {
		tool := object.union({"name": "exec", "capabilities": ["executes"]}, rules)
		count(findings([{"name": "s", "clients": ["x", "y"], "config": config, "tools": [tool]}])) == expected
	}
}

approving(names) := [{"name": "s", "config": {"auto_approve": names}, "tools": [
	{"name": "get", "capabilities": []},
	{"name": "put", "capabilities": ["writes"]},
	{"name": "exec", "capabilities": ["executes"]},
]}]

findings(servers) := found if {
	params := {"risky_capabilities": ["executes"]}
	loaded := [object.union({"clients": ["x"], "status": "ok"}, server) | some server in servers]
	found := auto_approval.findings with input.servers as loaded with data.params.L06 as params
}
