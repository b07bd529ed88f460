package mcp.checks.secret_in_source_test

import data.mcp.checks.secret_in_source

test_bands if {
	bands("aws_key", false) == ["red"]
	bands("aws_key", true) == ["orange"]
	bands("connection_string", true) == []
	bands("jwt", false) == []
}

bands(kind, placeholder) := [finding.band |
	some finding in findings({"code": {"secrets": [{"kind": kind, "placeholder": placeholder}]}})
]

findings(server) := found if {
	params := {"ignored_kinds": ["jwt"], "example_kinds": ["connection_string"]}
	servers := [object.union({"name": "s"}, server)]
	found := secret_in_source.findings with input.servers as servers with data.params.S03 as params
}
