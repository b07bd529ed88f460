package mcp.checks.cleartext_test

import data.mcp.checks.cleartext

test_reported if {
	every line in [
		`npx mcp-remote http://mcp.example/sse`,
	] {
		count(findings(launching(line))) == 1
	}
}

test_harmless if {
	every line in [
		`npx mcp-remote http://[::1]:80/sse`,
		`npx mcp-remote https://mcp.example`,
		`npx other http://docs.example`,
	] {
		count(findings(launching(line))) == 0
	}
}

launching(line) := [{"name": "s", "config": {"command": words[0], "args": array.slice(words, 1, 99)}}] if {
	words := split(line, " ")
}

test_an_address if {
	count(findings([{"name": "s", "config": {"url": "HTTP://mcp.example/", "host": "mcp.example"}}])) == 1
	count(findings([{"name": "s", "config": {"url": "http://localhost/", "host": "localhost"}}])) == 0
}

test_a_local_network if {
	some finding in findings(launching(`npx mcp-remote http://nas.local/sse`))
	endswith(finding.summary, "so its calls and results cross your local network in clear")
}

findings(servers) := found if {
	params := {"allowed_hosts": []}
	found := cleartext.findings with input.servers as servers with data.params.L05 as params
}
