package mcp.checks.schema_bloat_test

import data.mcp.checks.schema_bloat

test_heavy_and_mostly_prose if {
	some finding in findings(weighing(400, 120))
	finding.summary == "400 tokens in each request, 3.3x its bare 120; bare schemas would save 280"
}

test_exactly_at_the_ratio if count(findings(weighing(600, 200))) == 0

test_exactly_at_the_size if count(findings(weighing(300, 10))) == 0

test_trimmed_by_the_proxy if {
	tool := {"name": "t", "tokens": {"anthropic": 900}, "served_tokens": {"anthropic": 200}, "minimal_tokens": 50}
	count(findings([{"name": "s", "tools": [tool]}])) == 0
}

weighing(tokens, minimal) := [{
	"name": "s",
	"tools": [{"name": "t", "tokens": {"anthropic": tokens}, "minimal_tokens": minimal}],
}]

test_one_finding_has_the_total_saving if {
	tools := [object.union(weighing(400, 100)[0].tools[0], {"name": name}) | some name in ["a", "b", "c", "d"]]
	some finding in findings([{"name": "s", "tools": tools}])
	endswith(finding.summary, "would save 1200")
}

findings(servers) := found if {
	params := {"min_tokens": 300, "max_ratio": 3, "max_listed": 3}
	found := schema_bloat.findings with input.servers as servers with data.params.W01 as params
}
