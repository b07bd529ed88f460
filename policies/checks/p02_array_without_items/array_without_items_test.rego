package mcp.checks.array_without_items_test

import data.mcp.checks.array_without_items

test_one_finding_for_a_tool if {
	faults := [{"kind": "array_without_items", "pointer": pointer, "detail": "bad"} | some pointer in ["/a", "/b"]]
	some finding in findings(having({"schema_faults": faults}))
	[finding.summary, finding.evidence] == ["bad, which X may refuse", "/a, /b"]
}

test_another_fault if count(findings(having({"schema_faults": [{"kind": "other"}]}))) == 0

test_repaired_only_if_every_client_does if {
	server := having({"schema_faults": [{"kind": "array_without_items", "pointer": "/a", "detail": "bad"}]})[0]
	count(findings([object.union(server, {"clients": ["mender"]})])) == 0
	count(findings([object.union(server, {"clients": ["mender", "command-line"]})])) == 1
	count(findings([object.union(server, {"clients": []})])) == 1
}

having(tool) := [{"name": "s", "clients": ["c"], "tools": [object.union({"name": "t"}, tool)]}]

findings(servers) := found if {
	params := {"refused_by": ["X"], "repaired_by": ["mender"]}
	found := array_without_items.findings with input.servers as servers with data.params.P02 as params
}
