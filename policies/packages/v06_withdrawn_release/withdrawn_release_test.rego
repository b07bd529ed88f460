package mcp.checks.withdrawn_release_test

import data.mcp.checks.withdrawn_release

test_a_deprecated_release if {
	server := {
		"name": "s",
		"releases": [
			{
				"name": "p",
				"version": "1",
				"dependencies": [],
				"install_scripts": [],
				"advisories": [],
				"deprecated": "Use q",
			},
		],
	}
	params := {"V06": {"accepted_packages": []}}
	found := withdrawn_release.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"p 1 is deprecated or yanked"}
}
