package mcp.checks.open_remote_test

import data.mcp.checks.open_remote

test_open if {
	every change in [{}, {"status": "not_started"}, {"config": {"host": "127.0.0.1.example", "headers": ["Accept"]}}] {
		count(findings(remote(change))) == 1
	}
}

test_only_an_answer_is_proof if {
	every status, doubtful in {"ok": false, "failed": true, "not_started": true} {
		some finding in findings(remote({"status": status}))
		contains(finding.summary, "may yet demand a login") == doubtful
	}
}

test_unreached_https_may_have_oauth if {
	every status, expected in {"ok": 1, "failed": 0, "not_started": 0} {
		count(findings(remote({"status": status, "config": {"url": "https://mcp.example"}}))) == expected
	}
}

test_local_or_public if {
	every host in ["localhost", "app.localhost", "127.8.0.1", "::1", "host.docker.internal", "docs.example"] {
		count(findings(remote({"config": {"host": host}}))) == 0
	}
}

test_credentials if {
	every change in [
		{"config": {"headers": ["Authorization"]}},
		{"config": {"query": ["apiKey"]}},
		{"config": {"auth": ["oauth"]}},
		{"secrets": [{"pointer": "/config/url", "kind": "configured"}]},
		{"status": "needs_login"},
	] {
		count(findings(remote(change))) == 0
	}
}

test_a_masked_setting_is_no_credential if {
	count(findings(remote({"secrets": [{"pointer": "/config/url", "kind": "opaque"}]}))) == 1
}

test_no_host if count(findings([{"name": "s", "status": "ok", "config": {"command": "x"}}])) == 0

remote(change) := [object.union(
	{
		"name": "s", "status": "ok", "secrets": [],
		"config": {"host": "mcp.example", "url": "http://mcp.example", "headers": [], "query": [], "auth": []},
	},
	change,
)]

findings(servers) := found if {
	params := {"public_hosts": ["docs.example"], "credential_words": ["auth", "key"]}
	found := open_remote.findings with input.servers as servers with data.params.H01 as params
}
