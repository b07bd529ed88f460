package mcp.checks.unused_server_test

import data.mcp.checks.unused_server

test_only_a_server_known_to_be_idle_is_reported if {
	idle := {"calls": 0, "conversations": 1, "days": 3}
	servers := [
		{"name": "idle", "status": "ok", "tools": [{}], "usage": idle},
		{"name": "prompts", "status": "ok", "tools": [], "usage": idle},
		{"name": "used", "status": "ok", "tools": [{}], "usage": {"calls": 1, "conversations": 1, "days": 3}},
		{"name": "unknown", "status": "ok", "tools": [{}]},
	]
	params := {"min_conversations": 1}
	found := unused_server.findings with input.servers as servers with data.params.U02 as params
	found == {{"server": "idle", "summary": "not used in 1 conversation over 3 days"}}
}
