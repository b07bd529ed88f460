package mcp.checks.schema_root_test

import data.mcp.checks.schema_root

test_a_combinator if count(findings(having({"input_schema": {"type": "object", "oneOf": []}}))) == 1

test_no_type if count(findings(having({"input_schema": {}}))) == 1

test_nested if count(findings(having({"input_schema": {"type": "object", "not": {"oneOf": []}}}))) == 0

test_an_output_schema if {
	servers := having({"input_schema": {"type": "object"}, "output_schema": {"type": "array"}})
	count(findings(servers)) == 1
	count(findings([object.union(servers[0], {"protocol": "2026-07-28"})])) == 0
}

having(tool) := [{"name": "s", "clients": ["c"], "tools": [object.union({"name": "t"}, tool)]}]

findings(servers) := found if {
	params := {"refused": {"oneOf": "X"}}
	found := schema_root.findings with input.servers as servers with data.params.P03 as params
}
