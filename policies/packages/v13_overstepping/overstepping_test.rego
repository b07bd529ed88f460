package mcp.checks.overstepping_test

import data.mcp.checks.overstepping

test_its_own_folder_does_not_count if {
	server := {
		"name": "s",
		"releases": [
			{"name": "p", "version": "1", "dependencies": [], "install_scripts": [], "advisories": []},
		],
		"conduct": {
			"acts": [
				{"kind": "wrote", "during": "run", "subject": "~/.p/x"},
				{"kind": "wrote", "during": "run", "subject": "~/work/p.log"},
				{"kind": "wrote", "during": "run", "subject": "~/work/AGENTS.md", "class": "agent_memory"},
				{"kind": "wrote", "during": "run", "subject": "/srv/x"},
				{"kind": "wrote", "during": "run", "subject": "/etc/x"},
			],
		},
	}
	params := {
		"V12": {"accepted_paths": [], "system_folders": "^/etc/", "agent_folders": "/.claude/"},
		"V13": {"accepted": [], "own_folders": "^~/[.]"},
	}
	found := overstepping.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"tries to write to /srv/x, ~/work/AGENTS.md"}
}
