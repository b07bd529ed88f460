package mcp.checks.network_at_start_test

import data.mcp.checks.network_at_start

test_an_accepted_host_is_left_out if {
	server := {
		"name": "s",
		"releases": [
			{"name": "p", "version": "1", "dependencies": [], "install_scripts": [], "advisories": []},
		],
		"conduct": {
			"acts": [
				{"kind": "network", "during": "run", "subject": "a.test", "detail": "443"},
				{"kind": "network", "during": "run", "subject": "b.test"},
			],
		},
	}
	params := {"V14": {"accepted_hosts": ["b.test"]}}
	found := network_at_start.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"tries to reach a.test"}
}
