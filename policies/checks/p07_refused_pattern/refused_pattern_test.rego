package mcp.checks.refused_pattern_test

import data.mcp.checks.refused_pattern

test_one_finding_for_a_tool if {
	faults := [{"kind": "unportable_pattern", "pointer": pointer, "detail": "bad"} | some pointer in ["/a", "/b"]]
	some finding in findings(having({"schema_faults": faults}))
	[finding.summary, finding.evidence] == ["bad, which X may refuse", "/a, /b"]
}

test_one_finding_for_a_server if {
	faults := [{"kind": "unportable_pattern", "pointer": "/p", "detail": "bad"}]
	found := findings([{"name": "s", "tools": [{"name": name, "schema_faults": faults} | some name in ["a", "b"]]}])
	[finding.evidence | some finding in found] == ["a /p, b /p"]
}

test_another_fault if count(findings(having({"schema_faults": [{"kind": "other"}]}))) == 0

having(tool) := [{"name": "s", "clients": ["c"], "tools": [object.union({"name": "t"}, tool)]}]

findings(servers) := found if {
	params := {"refused_by": ["X"], "max_listed": 1}
	found := refused_pattern.findings with input.servers as servers with data.params.P07 as params
}
