package mcp.checks.foreign_dependency_test

import data.mcp.checks.foreign_dependency

test_only_what_is_from_elsewhere if {
	server := {
		"name": "s",
		"releases": [
			{
				"name": "p",
				"version": "1",
				"dependencies": [
					{"name": "d", "version": "", "ecosystem": "git"},
					{"name": "e", "version": "1", "ecosystem": "npm"},
				],
				"install_scripts": [],
				"advisories": [],
			},
		],
	}
	params := {"V08": {"accepted_packages": []}}
	found := foreign_dependency.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"p takes d from no registry"}
}
