package mcp.checks.unused_tool_test

import data.mcp.checks.unused_tool

test_only_a_tool_known_to_be_idle_is_reported if {
	findings(1, 1) == {{"server": "s", "tool": "idle", "summary": "not called in 2 conversations over 1 day"}}
}

test_an_unused_server_is_left_to_its_own_check if count(findings(0, 1)) == 0

test_too_few_conversations if count(findings(1, 3)) == 0

findings(calls, least) := found if {
	tools := [
		{"name": "used", "usage": {"calls": calls, "conversations": 2, "days": 1}},
		{"name": "idle", "usage": {"calls": 0, "conversations": 2, "days": 1}},
		{"name": "unknown"},
	]
	servers := [{"name": "s", "usage": {"calls": calls}, "tools": tools}]
	params := {"min_conversations": least}
	found := unused_tool.findings with input.servers as servers with data.params.U01 as params
}
