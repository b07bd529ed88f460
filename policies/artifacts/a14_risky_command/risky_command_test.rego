package mcp.checks.risky_command_test

import data.mcp.checks.risky_command

test_a_vendor if count(findings("vendor")) == 1

test_a_paste_site_is_graver if count(findings("drop")) == 0

test_an_accepted_command if {
	count(findings("vendor")) == 0 with data.params.A14.accepted_commands as ["x"]
}

findings(detail) := found if {
	facts := {"effects": ["fetches", "runs"], "hosts": [{"name": "h.test", "kind": detail}]}
	step := object.union({"line": 3, "program": "x", "text": "x"}, facts)
	script := {"file": "SKILL.md", "trigger": "shown", "language": "shell", "steps": [step], "effects": ["runs"]}
	artifact := {"name": "notes", "declared_name": "notes", "description": "", "scripts": [script]}
	found := risky_command.findings with input.artifacts as [artifact]
}
