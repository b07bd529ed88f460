package mcp.checks.wasted_tool_test

import data.mcp.checks.wasted_tool

test_no_purpose if points(having(0, {"type": "object"})) == [50]

test_no_arguments if points(having(3, {})) == [50]

test_usable if points(having(3, {"type": "object"})) == []

test_one_finding_from_a_large_share if {
	[wasted, sound] := [having(0, {}).tools[0], having(3, {"type": "object"}).tools[0]]
	points({"tools": [wasted, wasted, sound, sound]}) == [25]
	points({"tools": [wasted, sound, sound]}) == []
}

having(words, schema) := {"tools": [{
	"name": "t",
	"input_schema": schema,
	"design": {"words": 3, "specific_words": words},
}]}

points(server) := [finding.points | some finding in findings(server)]

test_a_missing_description_is_left_to_d01 if {
	tool := object.union(having(0, {"type": "object"}).tools[0], {"design": {"words": 0}})
	points({"tools": [tool]}) == []
}

findings(server) := found if {
	params := {"min_share": 0.5, "points": 50}
	servers := [object.union({"name": "s"}, server)]
	found := wasted_tool.findings with input.servers as servers with data.params.T06 as params
}
