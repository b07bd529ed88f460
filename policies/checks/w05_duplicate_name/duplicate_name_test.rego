package mcp.checks.duplicate_name_test

import data.mcp.checks.duplicate_name

test_reported_once_on_the_first_server if {
	found := findings([server("b", ["x", "y"], "t"), server("a", ["x", "y"], "t"), server("c", ["z"], "t")])
	found == {{"server": "b", "tool": "t", "summary": "2 servers have this tool: b, a"}}
}

test_many_shared_names_are_one_finding if {
	tools := [{"name": name} | some name in ["p", "q", "r", "s"]]
	found := findings([{"name": name, "clients": ["x"], "tools": tools} | some name in ["a", "b"]])
	found == {{"server": "a", "summary": "shares 4 tool names with b: p, q, r, s"}}
}

test_different_clients if count(findings([server("a", ["x"], "t"), server("b", ["y"], "t")])) == 0

test_ignored_name if count(findings([server("a", ["x"], "ping"), server("b", ["x"], "ping")])) == 0

server(name, clients, tool) := {"name": name, "clients": clients, "tools": [{"name": tool}, {"name": name}]}

test_with_a_prefix_only_true_duplicates if {
	every text, want in {"Lists tables.": 1, "Lists dashboards.": 0} {
		count(findings([
			{"name": "a", "clients": ["p"], "tools": [{"name": "t", "description": "Lists tables."}]},
			{"name": "b", "clients": ["p"], "tools": [{"name": "t", "description": text}]},
		])) == want
	}
}

findings(servers) := found if {
	params := {"ignored_names": ["ping"], "max_listed": 3, "prefixing_clients": ["p"]}
	found := duplicate_name.findings with input.servers as servers with data.params.W05 as params
}
