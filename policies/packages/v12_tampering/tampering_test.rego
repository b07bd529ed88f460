package mcp.checks.tampering_test

import data.mcp.checks.tampering

test_a_file_of_its_own_is_not_an_agents if {
	server := {
		"name": "s",
		"releases": [
			{"name": "p", "version": "1", "dependencies": [], "install_scripts": [], "advisories": []},
		],
		"conduct": {
			"acts": [
				{"kind": "wrote", "during": "run", "subject": "~/.p/mcp.json", "class": "agent_settings"},
				{"kind": "wrote", "during": "run", "subject": "/etc/x"},
			],
		},
	}
	params := {"V12": {"accepted_paths": [], "system_folders": "^/etc/", "agent_folders": "/.claude/"}}
	found := tampering.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"tries to write to /etc/x"}
}
