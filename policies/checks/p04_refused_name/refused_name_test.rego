package mcp.checks.refused_name_test

import data.mcp.checks.refused_name

test_a_tool_name if {
	some finding in findings(having({"name": "a.b"}))
	finding.summary == "its name is refused by X"
}

test_only_top_level_parameters if {
	params := [{"name": "$a", "pointer": "/1", "depth": 1}, {"name": "$b", "pointer": "/2", "depth": 2}]
	{finding.pointer | some finding in findings(having({"params": params}))} == {"/1"}
}

test_a_name_listed_twice if {
	tools := [{"name": "a"}, {"name": "b"}, {"name": "a"}, {"name": "c", "phases": ["x"]}, {"name": "c", "phases": ["y"]}]
	[finding.tool | some finding in findings([{"name": "s", "tools": tools}])] == ["a"]
}

test_only_what_no_client_rewrites if {
	count(findings(named("a.b", ["replacer", "both"]))) == 0
	count(findings(named("a.b", ["replacer", "command-line"]))) == 1

	long := sprintf("a.%070d", [0])
	count(findings(named(long, ["replacer"]))) == 1
	count(findings(named(long, ["both"]))) == 0
}

named(name, clients) := [{"name": "s", "clients": clients, "tools": [{"name": name}]}]

having(tool) := [{"name": "s", "clients": ["c"], "tools": [object.union({"name": "t"}, tool)]}]

findings(servers) := found if {
	params := {
		"tool_names": {"X": `^\w{1,64}$`, "Y": "."},
		"property_names": {"X": `^\w+$`},
		"characters_replaced_by": ["replacer", "both"],
		"shortened_by": ["both"],
	}
	found := refused_name.findings with input.servers as servers with data.params.P04 as params
}
