package mcp.checks.install_script_test

import data.mcp.checks.install_script

test_a_known_name_excuses_only_a_dependency if {
	server := {
		"name": "s",
		"releases": [
			{
				"name": "p",
				"version": "1",
				"dependencies": [
					{"name": "p", "install_scripts": [{"kind": "install", "command": "x"}]},
					{"name": "d", "install_scripts": [{"kind": "install", "command": "y"}]},
				],
				"install_scripts": [{"kind": "install", "command": "x"}],
				"advisories": [],
			},
		],
	}
	params := {"V05": {"accepted_packages": [], "known_dependencies": ["p"]}}
	found := install_script.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"installing it runs code of d", "p runs code when it is installed"}
}
