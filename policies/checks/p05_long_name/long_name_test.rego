package mcp.checks.long_name_test

import data.mcp.checks.long_name

test_over_the_limit if {
	some finding in findings(loaded_by("command-line", "12345"))
	finding.summary == "has 5 characters, and after the server's name c has room for 4"
}

test_at_the_limit if count(findings(loaded_by("c", "1234"))) == 0

test_another_client if count(findings(loaded_by("d", "12345"))) == 0

loaded_by(client, name) := [{
	"name": "s",
	"clients": [client],
	"config": {"names": ["four"]},
	"tools": [{"name": name}],
}]

findings(servers) := found if {
	params := {"clients": {"c": {"added": 2, "longest": 10}}}
	found := long_name.findings with input.servers as servers with data.params.P05 as params
}
