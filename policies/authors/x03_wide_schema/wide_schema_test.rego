package mcp.checks.wide_schema_test

import data.mcp.checks.wide_schema

test_over_the_limit if count(findings(having(["b"]))) == 1

test_optional_and_described if count(findings(having([]))) == 0

test_each_counts_once if count(findings(having(["a"]))) == 0

having(undocumented) := {"tools": [{
	"name": "t",
	"params": [{"name": "a", "depth": 1, "required": true}, {"name": "b", "depth": 1, "required": false}],
	"design": {"arguments": 2, "undocumented": undocumented},
}]}

findings(server) := found if {
	params := {"max_params": 1, "points": 50}
	servers := [object.union({"name": "s"}, server)]
	found := wide_schema.findings with input.servers as servers with data.params.X03 as params
}
