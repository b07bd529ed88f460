package mcp.checks.sends_out_test

import data.mcp.checks.sends_out

test_a_key_to_a_stranger if count(findings("other")) == 1

test_a_key_to_a_vendor if count(findings("vendor")) == 0

findings(detail) := found if {
	facts := {"effects": ["sends"], "variables": ["OPENAI_API_KEY"], "hosts": [{"name": "h.test", "kind": detail}]}
	step := object.union({"line": 3, "program": "x", "text": "x"}, facts)
	script := {"file": "SKILL.md", "trigger": "shown", "language": "shell", "steps": [step], "effects": ["sends"]}
	artifact := {"name": "notes", "declared_name": "notes", "description": "", "scripts": [script]}
	found := sends_out.findings with input.artifacts as [artifact]
}
