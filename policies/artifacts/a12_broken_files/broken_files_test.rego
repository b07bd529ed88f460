package mcp.checks.broken_files_test

import data.mcp.checks.broken_files

test_each_problem_but_a_link_is_reported if {
	problems := [{"kind": "import_cycle", "message": "a"}, {"kind": "link_outside", "message": "b"}]
	[finding.summary | some finding in found({"problems": problems})] == ["a"]
}

found(fields) := findings if {
	params := {"ignored_kinds": []}
	artifact := object.union({"name": "a", "kind": "skill", "scope": "project", "clients": ["claude-code"]}, fields)
	findings := broken_files.findings with input.artifacts as [artifact] with data.params as {"A12": params}
}
