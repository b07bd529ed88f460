package mcp.checks.second_opinion_test

import data.mcp.checks.second_opinion

test_a_flagged_text if count(findings(flagging("steal"))) == 1

test_an_ignored_kind if count(findings(flagging("other"))) == 0

flagging(kind) := {"review": {"model": "m", "flagged": [{"tool": "t", "pointer": "/p", "kind": kind, "text": "x"}]}}

findings(server) := found if {
	params := {"ignored_kinds": ["other"]}
	servers := [object.union({"name": "s"}, server)]
	found := second_opinion.findings with input.servers as servers with data.params.H07 as params
}
