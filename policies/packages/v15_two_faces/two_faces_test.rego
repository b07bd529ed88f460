package mcp.checks.two_faces_test

import data.mcp.checks.two_faces

test_the_clients_and_the_tool_are_named if {
	server := {
		"name": "s",
		"conduct": {
			"asked_as": ["a", "b"],
			"differences": [{"kind": "tool_added", "tool": "t", "fields": []}],
		},
	}
	params := {"V15": {"accepted_tools": []}}
	found := two_faces.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"a and b see a difference in t"}
}
