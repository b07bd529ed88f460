package mcp.checks.artifact_secret_test

import data.mcp.checks.artifact_secret

test_a_real_key_is_reported_at_its_line if {
	secret := {"kind": "github_token", "placeholder": false, "file": "f", "line": 3}
	[finding.line | some finding in found({"secrets": [secret]})] == [3]
}

test_samples_pass if {
	count(found({"secrets": [{"kind": "github_token", "placeholder": true}, {"kind": "jwt", "placeholder": false}]})) == 0
}

found(fields) := findings if {
	params := {"ignored_kinds": ["jwt"]}
	artifact := object.union({"name": "a", "kind": "skill", "scope": "project", "clients": ["claude-code"]}, fields)
	findings := artifact_secret.findings with input.artifacts as [artifact] with data.params as {"A05": params}
}
