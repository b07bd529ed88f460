package mcp.checks.runs_unread_code_test

import data.mcp.checks.runs_unread_code

test_a_paste_site if count(findings("drop")) == 1

test_a_vendor_is_milder if count(findings("vendor")) == 0

findings(detail) := found if {
	facts := {"effects": ["fetches", "runs"], "hosts": [{"name": "h.test", "kind": detail}]}
	step := object.union({"line": 3, "program": "x", "text": "x"}, facts)
	script := {"file": "SKILL.md", "trigger": "shown", "language": "shell", "steps": [step], "effects": ["runs"]}
	artifact := {"name": "notes", "declared_name": "notes", "description": "", "scripts": [script]}
	found := runs_unread_code.findings with input.artifacts as [artifact]
}
