package org_test

import data.org

test_each_kind_of_unapproved_server if {
	servers := [
		{"name": "script", "transport": "stdio", "config": {}},
		{"name": "unknown", "transport": "stdio", "config": {"package": "other"}},
		{"name": "unpinned", "transport": "stdio", "config": {"package": "mcp-server-time"}},
		{"name": "fine", "transport": "stdio", "config": {"package": "mcp-server-time", "version": "2026.10.19"}},
	]
	findings := org.approved_servers.findings with input.servers as servers
	{finding.server | some finding in findings} == {"script", "unknown", "unpinned"}
}

test_a_lookalike_host_is_not_approved if {
	servers := [
		{"name": "ours", "transport": "http", "config": {"host": "mcp.corp.example"}},
		{"name": "theirs", "transport": "http", "config": {"host": "mcp.corp.example.net"}},
	]
	findings := org.approved_hosts.findings with input.servers as servers
	{finding.server | some finding in findings} == {"theirs"}
}

test_the_budget_is_that_of_the_team if {
	servers := [{"clients": ["cursor"], "tokens": {"anthropic": 9000}}]
	count(org.team_budget.findings) == 1 with input as {"labels": {"team": "support"}, "servers": servers}
	count(org.team_budget.findings) == 0 with input as {"labels": {}, "servers": servers}
}

test_a_destructive_name_needs_the_hint if {
	servers := [{"name": "db", "tools": [{"name": "drop_table", "words": ["drop", "table"], "annotations": {}}]}]
	count(org.destructive_tools.findings) == 1 with input.servers as servers
}

test_a_hook_contacts_only_approved_hosts if {
	hook := {"kind": "hook", "name": "Stop", "scripts": [{"hosts": ["log.corp.example", "log.example"]}]}
	findings := org.hook_hosts.findings with input.artifacts as [hook]
	{finding.evidence | some finding in findings} == {"log.example"}
}
