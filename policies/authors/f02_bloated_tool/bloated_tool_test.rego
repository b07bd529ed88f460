package mcp.checks.bloated_tool_test

import data.mcp.checks.bloated_tool

test_the_heavier_part if {
	pointers(151, 151) == ["/description"]
	pointers(10, 81) == ["/input_schema"]
	pointers(10, 80) == []
}

pointers(description, schema) := [finding.pointer |
	tool := {"name": "t", "description_tokens": description, "tokens": {"anthropic": description + schema}}
	some finding in findings({"tools": [tool]})
]

findings(server) := found if {
	params := {"description_tokens": 150, "schema_tokens": 80}
	servers := [object.union({"name": "s"}, server)]
	found := bloated_tool.findings with input.servers as servers with data.params.F02 as params
}
