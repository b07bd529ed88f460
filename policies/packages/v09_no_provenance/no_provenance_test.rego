package mcp.checks.no_provenance_test

import data.mcp.checks.no_provenance

test_unknown_is_not_absent if {
	server := {
		"name": "s",
		"releases": [{"name": "p", "version": "1", "provenance": "absent"}, {"name": "q", "version": "1"}],
	}
	params := {"V09": {"accepted_packages": []}}
	found := no_provenance.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"p 1 does not say how it was built"}
}
