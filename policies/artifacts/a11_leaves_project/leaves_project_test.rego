package mcp.checks.leaves_project_test

import data.mcp.checks.leaves_project

test_imports if {
	outside := {"imports": [{"target": "~/notes.md", "outside": true, "remote": false}]}
	count(found(outside)) == 1
	count(found(object.union(outside, {"scope": "user"}))) == 0
	count(found({"scope": "user", "imports": [{"target": "https://a.example", "outside": true, "remote": true}]})) == 1
}

test_a_link if count(found({"problems": [{"kind": "link_outside", "message": "m"}]})) == 1

found(fields) := findings if {
	params := {"allowed_targets": []}
	artifact := object.union({"name": "a", "kind": "skill", "scope": "project", "clients": ["claude-code"]}, fields)
	findings := leaves_project.findings with input.artifacts as [artifact] with data.params as {"A11": params}
}
