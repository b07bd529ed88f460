package mcp.checks.invalid_schema_test

import data.mcp.checks.invalid_schema

test_one_finding_for_a_tool if {
	faults := [{"kind": "invalid", "pointer": pointer, "detail": "bad"} | some pointer in ["/a", "/b"]]
	some finding in findings(having({"schema_faults": faults}))
	[finding.summary, finding.evidence] == ["bad, which X may refuse", "/a, /b"]
}

test_an_output_schema if {
	some finding in findings(having({"schema_faults": [{"kind": "invalid_output", "pointer": "/a", "detail": "bad"}]}))
	startswith(finding.summary, "in its output schema bad")
}

test_another_fault if count(findings(having({"schema_faults": [{"kind": "other"}]}))) == 0

having(tool) := [{"name": "s", "clients": ["c"], "tools": [object.union({"name": "t"}, tool)]}]

findings(servers) := found if {
	params := {"refused_by": ["X"]}
	found := invalid_schema.findings with input.servers as servers with data.params.P01 as params
}
