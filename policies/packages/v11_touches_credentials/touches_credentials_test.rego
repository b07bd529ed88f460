package mcp.checks.touches_credentials_test

import data.mcp.checks.touches_credentials

test_what_is_theft_is_not_told_twice if {
	server := {
		"name": "s",
		"releases": [
			{"name": "p", "version": "1", "dependencies": [], "install_scripts": [], "advisories": []},
		],
		"conduct": {
			"acts": [
				{"kind": "opened_decoy", "during": "run", "subject": "~/.aws/x"},
				{"kind": "opened_decoy", "during": "run", "subject": "~/.kube/x"},
				{"kind": "showed_decoy", "during": "run", "subject": "KEY"},
			],
		},
	}
	params := {
		"V10": {
			"accepted_files": [],
			"several": 3,
			"read_by_libraries": "npmrc$",
			"subjects": {"aws": "p"},
			"usual_hosts": [],
		},
		"V11": {"accepted": []},
	}
	found := touches_credentials.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"opens ~/.aws/x", "prints the value of KEY"}
}
