package mcp.checks.undocumented_params_test

import data.mcp.checks.undocumented_params

test_costs_by_its_share if points(lacking(["a"])) == [30]

test_all_documented if points(lacking([])) == []

test_a_plain_name if points(lacking(["projectId", "grid"])) == [30]

test_listed_values_and_described_properties if {
	tool := object.union(lacking(["mode", "rows"]).tools[0], {"enums": [{"param": "mode"}], "params": [
		{"name": "rows", "pointer": "/rows", "description": ""},
		{"name": "cell", "pointer": "/rows/items/cell", "description": "In A1 notation."},
	]})
	points({"tools": [tool]}) == []
}

lacking(names) := {"tools": [{"name": "t", "design": {"arguments": 2, "undocumented": names}}]}

points(server) := [finding.points | some finding in findings(server)]

findings(server) := found if {
	params := {"plain_names": ["id"], "points": 60}
	servers := [object.union({"name": "s"}, server)]
	found := undocumented_params.findings with input.servers as servers with data.params.X01 as params
}
