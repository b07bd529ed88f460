package mcp.checks.undocumented_params_test

import data.mcp.checks.undocumented_params

test_costs_by_its_share if points(lacking(["date"])) == [30]

test_all_documented if points(lacking([])) == []

test_a_plain_name if points(lacking(["dateId", "startDate"])) == [30]

test_listed_values_and_described_properties if {
	tool := object.union(lacking(["date", "rows"]).tools[0], {"enums": [{"param": "date"}], "params": [
		{"name": "rows", "pointer": "/rows", "description": ""},
		{"name": "cell", "pointer": "/rows/items/cell", "description": "In A1 notation."},
	]})
	points({"tools": [tool]}) == []
}

test_a_name_that_needs_no_format if points(lacking(["topic"])) == []

test_a_unit_in_the_name_or_the_description if {
	points(lacking(["date_iso"])) == []
	points({"tools": [object.union(lacking(["date"]).tools[0], {"description": "The date is YYYY-MM-DD."})]}) == []
}

test_a_habit_is_one_finding_on_its_first_tool if {
	tools := [object.union(lacking(["topic", "id"]).tools[0], {"name": name}) | some name in ["a", "b", "c"]]
	found := findings({"tools": tools})
	[[finding.tool, finding.pointer, finding.points] | some finding in found] == [["a", "/input_schema", 45]]
	some finding in found
	startswith(finding.summary, "6 of the server's 6 parameters")
}

lacking(names) := {"tools": [{"name": "t", "description": "", "design": {"arguments": 2, "undocumented": names}}]}

points(server) := [finding.points | some finding in findings(server)]

findings(server) := found if {
	params := {"plain_names": ["id"], "format_words": ["date"], "neglected_share": 0.5, "max_listed": 1, "points": 60}
	servers := [object.union({"name": "s"}, server)]
	found := undocumented_params.findings with input.servers as servers with data.params.X01 as params
}
