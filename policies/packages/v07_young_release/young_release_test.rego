package mcp.checks.young_release_test

import data.mcp.checks.young_release

test_an_unknown_age_is_not_young if {
	server := {
		"name": "s",
		"releases": [
			{"name": "p", "version": "1", "age_days": 0, "published": "today"},
			{"name": "q", "version": "1"},
		],
	}
	params := {"V07": {"min_days": 3}}
	found := young_release.findings with input.servers as [server] with data.params as params
	summaries := {finding.summary | some finding in found}
	summaries == {"p 1 is less than 3 days old"}
}
