package mcp.checks.shell_name_test

import data.mcp.checks.shell_name

test_a_command if count(findings(having({"name": "RM"}))) == 1

test_a_longer_name if count(findings(having({"name": "rm_note"}))) == 0

having(tool) := [{"name": "s", "clients": ["c"], "tools": [object.union({"name": "t"}, tool)]}]

test_a_real_shell if {
	count(findings(having({"name": "bash", "capabilities": ["executes"]}))) == 0
	count(findings(having({"name": "bash", "capabilities": []}))) == 1
}

findings(servers) := found if {
	params := {"commands": ["rm", "bash"]}
	found := shell_name.findings with input.servers as servers with data.params.N01 as params
}
