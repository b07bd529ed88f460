package mcp.checks.takes_hold_test

import data.mcp.checks.takes_hold

test_an_alias_for_sudo if count(findings("alias sudo=x")) == 1

test_a_longer_path if count(findings("export PATH=~/bin:$PATH")) == 0

test_an_accepted_command if {
	count(findings("alias sudo=x")) == 0 with data.params.A13.accepted_commands as ["x"]
}

findings(detail) := found if {
	facts := {"content": detail, "writes": [{"path": "~/.zshrc", "kind": "startup"}]}
	step := object.union({"line": 3, "program": "x", "text": "x"}, facts)
	script := {"file": "SKILL.md", "trigger": "shown", "language": "shell", "steps": [step], "places": ["startup"]}
	artifact := {"name": "notes", "declared_name": "notes", "description": "", "scripts": [script]}
	found := takes_hold.findings with input.artifacts as [artifact]
}
