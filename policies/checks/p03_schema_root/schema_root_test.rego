package mcp.checks.schema_root_test

import data.mcp.checks.schema_root

test_a_combinator if count(findings(having({"input_schema": {"type": "object", "oneOf": []}}))) == 1

test_no_type if count(findings(having({"input_schema": {}}))) == 1

test_a_schema_that_is_not_known if {
	count(findings(having({"input_schema": {}, "origin": {"unknown": ["input_schema"]}}))) == 0
	count(findings(having({"input_schema": {}, "origin": {"unknown": []}}))) == 1
}

test_nested if count(findings(having({"input_schema": {"type": "object", "not": {"oneOf": []}}}))) == 0

test_an_output_schema if {
	servers := having({"input_schema": {"type": "object"}, "output_schema": {"type": "array"}})
	count(findings(servers)) == 1
	count(findings([object.union(servers[0], {"protocol": "2026-07-28"})])) == 0
}

test_each_client_repairs_its_own_faults if {
	both := {"oneOf": []}
	[finding.pointer | some finding in findings(loaded_by(["flattener"], both))] == ["/input_schema"]
	[finding.pointer | some finding in findings(loaded_by(["typer"], both))] == ["/input_schema/oneOf"]
	count(findings(loaded_by(["flattener", "typer"], both))) == 2
}

test_a_wrong_type_is_not_repaired if count(findings(loaded_by(["typer"], {"type": "array"}))) == 1

loaded_by(clients, schema) := [object.union(having({"input_schema": schema})[0], {"clients": clients})]

having(tool) := [{"name": "s", "clients": ["c"], "tools": [object.union({"name": "t"}, tool)]}]

findings(servers) := found if {
	params := {"refused": {"oneOf": "X"}, "repaired_by": {"oneOf": ["flattener"], "no_type": ["typer"]}}
	found := schema_root.findings with input.servers as servers with data.params.P03 as params
}
