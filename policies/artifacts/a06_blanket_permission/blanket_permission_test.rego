package mcp.checks.blanket_permission_test

import data.mcp.checks.blanket_permission

test_a_skill_that_allows_the_shell if count(found({"rules": [every_command]})) == 1

test_a_projects_settings_are_left_to_a07 if count(found({"kind": "permissions", "rules": [every_command]})) == 0

test_the_users_own if {
	count(found({"kind": "permissions", "scope": "user", "rules": [every_command]})) == 1
	count(found({"scope": "user", "settings": [{"key": "env.BASH_ENV", "value": "x"}]})) == 0
	count(found({"scope": "local", "settings": [{"key": "env.BASH_ENV", "value": "x"}]})) == 1
}

test_a_project_that_relaxes_a_safeguard if {
	count(found({"settings": [{"key": "disableAllHooks", "value": "true"}]})) == 1
}

every_command := {"effect": "allow", "tool": "shell", "pattern": "*", "text": "Bash"}

found(fields) := findings if {
	params := {
		"A06": {"project_modes": {"disableAllHooks": ["true"]}},
		"A07": {"modes": {}, "addresses": "url$", "loading_variables": ["BASH_ENV"], "shells": []},
	}
	artifact := object.union({"name": "a", "kind": "skill", "scope": "project"}, fields)
	findings := blanket_permission.findings with input.artifacts as [artifact] with data.params as params
}
