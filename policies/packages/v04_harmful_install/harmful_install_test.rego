package mcp.checks.harmful_install_test

import data.mcp.checks.harmful_install

test_a_collector_counts_only_during_the_install if {
	server := {
		"name": "s",
		"releases": [
			{"name": "p", "version": "1", "dependencies": [], "install_scripts": [], "advisories": []},
		],
		"conduct": {
			"acts": [
				{"kind": "network", "during": "install", "subject": "a.test", "class": "drop"},
				{"kind": "network", "during": "run", "subject": "b.test", "class": "drop"},
			],
		},
	}
	params := {"V04": {"accepted_commands": []}}
	found := harmful_install.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"calls a.test while it is installed"}
}
