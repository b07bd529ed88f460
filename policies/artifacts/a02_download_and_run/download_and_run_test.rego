package mcp.checks.download_and_run_test

import data.mcp.checks.download_and_run

test_a_paste_site if count(findings("drop")) == 1

test_a_vendor_is_milder if count(findings("vendor")) == 0

findings(detail) := found if {
	step := object.union({"line": 3, "program": "x", "text": "x"}, {"effects": ["fetches", "runs"], "hosts": [{"name": "h.test", "kind": detail}]})
	script := {"file": "SKILL.md", "trigger": "shown", "language": "shell", "steps": [step], "effects": ["runs"]}
	artifact := {"name": "notes", "declared_name": "notes", "description": "", "scripts": [script]}
	found := download_and_run.findings with input.artifacts as [artifact]
}
