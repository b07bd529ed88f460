package mcp.checks.unpinned_version_test

import data.mcp.checks.unpinned_version

test_unpinned if {
	every version in ["", "latest", "^1.2.3", "1", "1.2.x", ">=1.0"] {
		count(findings(running("name", version))) == 1
	}
}

test_pinned if {
	every version in ["1.2.3", "v0.4.0", "1.0.0-beta.2", "2026.10.19", "1.0rc1", "sha256:ab12"] {
		count(findings(running("name", version))) == 0
	}
}

test_a_local_folder if count(findings(running("./server", ""))) == 0

test_a_target_has_no_command_to_pin if {
	config := {"target": "npm", "package": "notes", "packages": [{"ecosystem": "npm", "name": "other"}]}
	count(findings([{"name": "s", "config": config}])) == 0
}

test_it_says_what_a_release_is_handed if {
	some finding in findings([{"name": "s", "config": {"package": "notes", "env": ["LOG_LEVEL", "NOTES_TOKEN"]}}])
	finding.summary == "notes has no exact version, and each new release is handed NOTES_TOKEN"
}

test_a_known_publisher_passes_while_nothing_is_at_stake if {
	count(findings(running("@big/notes", "latest"))) == 0
	count(findings([{"name": "s", "config": {"package": "@big/db", "args": ["postgres://db"]}}])) == 1
	count(findings(running("@bigger/notes", ""))) == 1
	count(findings(running("@big/notes", "npm:other"))) == 1
	count(findings([object.union(running("@big/db", "")[0], {"secrets": [{"pointer": "/config/args/2"}]})])) == 1
}

running(name, version) := [{"name": "s", "config": {"package": name, "version": version}}]

findings(servers) := found if {
	params := {"ignored_packages": [], "known_publishers": ["@big/"], "secret_words": ["token"]}
	found := unpinned_version.findings with input.servers as servers with data.params.L01 as params
}

test_other_packages_are_judged_once if {
	packages := [
		{"ecosystem": "pypi", "name": "a-b"},
		{"ecosystem": "pypi", "name": "extra"},
		{"ecosystem": "pypi", "name": "pinned", "version": "1.0"},
		{"ecosystem": "pypi", "name": "mcp-checkup"},
	]
	found := findings([{"name": "s", "config": {"package": "A_b", "packages": packages, "behind": "proxy"}}])
	{finding.pointer | some finding in found} == {"/config/package", "/config/packages/1"}
	image := {"ecosystem": "oci", "name": "docker.io/library/node"}
	count(findings([{"name": "s", "config": {"package": "node", "packages": [image]}}])) == 1
	alias := {"ecosystem": "npm", "name": "b"}
	count(findings([{"name": "s", "config": {"package": "a", "version": "npm:b", "packages": [alias]}}])) == 1
}
