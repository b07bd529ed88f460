package mcp.checks.unused_skill_test

import data.mcp.checks.unused_skill

test_an_idle_skill if count(findings({})) == 1

test_others_pass if {
	changes := [
		{"scope": "project"},
		{"plugin": "kit"},
		{"file": "/home/ann/.codex/skills/.system/tidy/SKILL.md"},
		{"tokens": {"every_turn": 0}},
		{"usage": {"calls": 1}},
	]
	every change in changes {
		count(findings(change)) == 0
	}
}

findings(change) := found if {
	usage := {"calls": 0, "conversations": 1, "days": 1}
	skills := [object.union({"name": "tidy", "scope": "user", "tokens": {"every_turn": 20}, "usage": usage}, change)]
	params := {"min_conversations": 1}
	found := unused_skill.findings with input.artifacts as skills with data.params.U03 as params
}
