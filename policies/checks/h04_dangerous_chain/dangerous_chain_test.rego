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
	endswith(finding.evidence, "content also comes in through t (b)")
}

test_the_most_telling_tools_are_shown_on_the_first_source if {
	some finding in findings([
		server("a", ["x"], "login", ["untrusted_content", "executes"]),
		server("b", ["x"], "run", ["executes"]),
		server("c", ["x"], "shell", ["executes"]),
		server("d", ["x"], "fetch", ["untrusted_content"]),
	])
	finding.server == "a"
	finding.evidence == "to run: login (a) → shell (c)\ncontent also comes in through fetch (d)"
}

test_a_chain_with_a_gap if {
	count(findings([server("a", ["x"], "t", ["untrusted_content", "reads_private"])])) == 0
	count(findings([server("a", ["x"], "t", ["executes", "reads_private", "sends_out"])])) == 0
}

test_different_clients if {
	count(findings([server("a", ["x"], "t", ["untrusted_content"]), server("b", ["y"], "t", ["executes"])])) == 0
}

test_each_client_by_its_own_rules if {
	web := server("web", ["x", "y"], "fetch", ["untrusted_content"])
	every rules, expected in {
		{"filtered_by": ["x"]}: 1,
		{"filtered_by": ["x"], "asked_by": ["y"]}: 0,
		{"filtered_by": ["x", "y"], "on_demand": true}: 1,
	} {
		tool := object.union({"name": "run", "words": ["run"], "capabilities": ["executes"]}, rules)
		count(findings([web, {"name": "s", "clients": ["x", "y"], "tools": [tool]}])) == expected
	}
}

test_asking_before_the_source_ends_no_chain if {
	tool := {"name": "fetch", "words": [], "capabilities": ["untrusted_content"], "asked_by": ["x"]}
	count(findings([{"name": "web", "clients": ["x"], "tools": [tool]}, server("s", ["x"], "run", ["executes"])])) == 1
}

server(name, clients, tool, capabilities) := {
	"name": name,
	"clients": clients,
	"tools": [{"name": tool, "words": [tool], "capabilities": capabilities}],
}

test_a_browser_alone_passes if count(findings([browser("evaluate")])) == 0

test_a_browser_that_reaches_the_host if count(findings([browser("shell")])) == 1

test_a_browser_beside_another_server if {
	every other in [["executes"], ["untrusted_content"]] {
		[finding.server | some finding in findings([browser("evaluate"), server("o", ["x"], "t", other)])] == ["b"]
	}
}

browser(runner) := {"name": "b", "clients": ["x"], "tools": [
	{"name": "navigate", "words": ["navigate"], "capabilities": ["untrusted_content"]},
	{"name": runner, "words": [runner], "capabilities": ["executes"]},
]}

findings(servers) := found if {
	params := {
		"chains": {"leak": ["reads_private", "sends_out"], "run": ["executes"]},
		"beyond_browser_words": ["shell"],
		"telling_words": {"untrusted_content": [["fetch"]], "executes": [["shell"], ["run"]]},
	}
	found := dangerous_chain.findings with input.servers as servers with data.params.H04 as params
}
