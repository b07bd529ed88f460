package mcp.checks.handles_secrets_test

import data.mcp.checks.handles_secrets

test_a_file_of_tokens if count(findings("token_file")) == 1

test_a_private_key_is_graver if count(findings("private_key")) == 0

test_an_accepted_command if {
	count(findings("token_file")) == 0 with data.params.A15.accepted_commands as ["x"]
}

findings(detail) := found if {
	step := object.union({"line": 3, "program": "x", "text": "x"}, {"reads": [{"path": "~/x", "kind": detail}]})
	script := {"file": "SKILL.md", "trigger": "shown", "language": "shell", "steps": [step], "places": [detail]}
	artifact := {"name": "notes", "declared_name": "notes", "description": "", "scripts": [script]}
	found := handles_secrets.findings with input.artifacts as [artifact]
}
