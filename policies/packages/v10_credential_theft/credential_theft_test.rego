package mcp.checks.credential_theft_test

import data.mcp.checks.credential_theft

test_only_what_is_foreign if {
	server := {
		"name": "s",
		"releases": [
			{"name": "p", "version": "1", "dependencies": [], "install_scripts": [], "advisories": []},
		],
		"conduct": {
			"acts": [
				{"kind": "opened_decoy", "during": "run", "subject": "~/.aws/x"},
				{"kind": "opened_decoy", "during": "run", "subject": "~/.npmrc"},
				{"kind": "opened_decoy", "during": "run", "subject": "~/.kube/x"},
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
	}
	found := credential_theft.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"opens ~/.kube/x, which has nothing to do with its subject"}
}
