package mcp.checks.reads_secrets_test

import data.mcp.checks.reads_secrets

test_a_private_key if count(findings("private_key")) == 1

test_a_file_of_tokens_is_milder if count(findings("token_file")) == 0

test_an_accepted_command if {
	count(findings("private_key")) == 0 with data.params.A03.accepted_commands as ["x"]
}

findings(detail) := found if {
	step := object.union({"line": 3, "program": "x", "text": "x"}, {"reads": [{"path": "~/x", "kind": detail}]})
	script := {"file": "SKILL.md", "trigger": "shown", "language": "shell", "steps": [step], "places": [detail]}
	artifact := {"name": "notes", "declared_name": "notes", "description": "", "scripts": [script]}
	found := reads_secrets.findings with input.artifacts as [artifact]
}
