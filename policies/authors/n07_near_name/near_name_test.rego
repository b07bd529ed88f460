package mcp.checks.near_name_test

import data.mcp.checks.near_name

test_bands if {
	bands("GitHub", "github", 0) == []
	bands("git_hub", "github", 0) == ["orange"]
	bands("gathab", "github", 2) == ["yellow"]
}

test_short_brands_have_many_neighbours if {
	bands("data", "meta", 2) == []
	bands("awk", "aws", 1) == []
	bands("Email", "gmail", 1) == []
}

bands(name, brand, distance) := [finding.band |
	near := {"name": brand, "kind": "brand", "distance": distance}
	some finding in findings({"name": name, "design": {"near_names": [near]}})
]

test_a_server_in_another_case if {
	near := {"name": "mcp-scan", "kind": "server", "distance": 0}
	count(findings({"name": "MCP-Scan", "design": {"near_names": [near]}})) == 1
}

findings(server) := found if {
	params := {"one_edit_from": 4, "two_edits_from": 6, "ordinary_words": ["email"]}
	servers := [object.union({"name": "s"}, server)]
	found := near_name.findings with input.servers as servers with data.params.N07 as params
}
