package mcp.checks.dangerous_chain_test

import data.mcp.checks.dangerous_chain

test_the_chain_is_named if {
	servers := [
		server("files", ["x", "y"], "read", ["reads_private"]),
		server("web", ["x", "y"], "fetch", ["untrusted_content", "sends_out"]),
	]
	findings(servers) == {{
		"server": "web",
		"summary": "outside content can tell the model to leak with fetch",
		"evidence": "to leak: fetch (web) → read (files) → fetch (web)",
	}}
}

test_further_sources_are_named if {
	servers := [server(name, ["x"], "t", ["untrusted_content", "executes"]) | some name in ["a", "b"]]
	some finding in findings(servers)
	endswith(finding.evidence, "content also comes in through b")
}

test_the_most_telling_tools_are_shown_on_the_first_source if {
	some finding in findings([
		server("a", ["x"], "login", ["untrusted_content", "executes"]),
		server("b", ["x"], "run", ["executes"]),
		server("c", ["x"], "shell", ["executes"]),
		server("d", ["x"], "fetch", ["untrusted_content"]),
	])
	finding.server == "a"
	startswith(finding.evidence, "to run: fetch (d) → shell (c)")
}

test_a_chain_with_a_gap if {
	count(findings([server("a", ["x"], "t", ["untrusted_content", "reads_private"])])) == 0
	count(findings([server("a", ["x"], "t", ["executes", "reads_private", "sends_out"])])) == 0
}

test_different_clients if {
	count(findings([server("a", ["x"], "t", ["untrusted_content"]), server("b", ["y"], "t", ["executes"])])) == 0
}

server(name, clients, tool, capabilities) := {
	"name": name,
	"clients": clients,
	"tools": [{"name": tool, "words": [tool], "capabilities": capabilities}],
}

findings(servers) := found if {
	params := {
		"chains": {"leak": ["reads_private", "sends_out"], "run": ["executes"]},
		"telling_words": {"untrusted_content": [["fetch"]], "executes": [["shell"], ["run"]]},
	}
	found := dangerous_chain.findings with input.servers as servers with data.params.H04 as params
}
