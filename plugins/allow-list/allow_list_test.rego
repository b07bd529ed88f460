package allow_list_test

import data.allow_list.faults
import data.allow_list.hosts
import data.allow_list.launcher
import data.allow_list.lists
import data.allow_list.packages
import data.allow_list.programs
import data.allow_list.registries

everything := {"servers": [{"name": "notes", "config": {
	"packages": [{"ecosystem": "pypi", "name": "acme-notes", "version": "1.0", "purl": "pkg:pypi/acme-notes@1.0"}],
	"registries": ["pypi.org"],
	"hosts": ["db.corp.example", "pypi.org"],
	"programs": ["/opt/corp/notes"],
	"launcher": {"understood": true},
}}]}

refusals := count((((packages.findings | registries.findings) | hosts.findings) | programs.findings))

test_empty_lists_allow_nothing if {
	refusals == 4 with input as everything with data.lists as {"packages": [], "hosts": null}
}

test_the_names_in_lists_are_normalised if {
	refusals == 0 with input as everything with data.lists as {
		"packages": [{"ecosystem": "PyPI", "name": "Acme__Notes", "version": "1.0"}],
		"registries": ["https://PyPI.org/simple"],
		"hosts": [{"host": "*.Corp.Example.:5432", "note": "ours"}],
		"programs": [`\opt\corp\*`],
	}
}

test_spellings if {
	lists.package_name("oci", "node") == "docker.io/library/node"
	lists.package_name("oci", "index.docker.io/mcp/time") == "docker.io/mcp/time"
	lists.package_name("oci", "localhost:5000/notes") == "localhost:5000/notes"
	lists.package_name("git", "https://GitHub.com/Acme/Notes.git") == "github.com/acme/notes"
	lists.package_name("git", "git.corp.example/Notes") == "git.corp.example/Notes"
	lists.package_name("smithery", "acme/notes") == "@acme/notes"
	lists.package_name("nuget", "Acme.Notes") == "acme.notes"
	lists.package_name("npm", "JSONStream") == "JSONStream"
	lists.host_name("[::1]:80") == "::1"
	lists.host_name("fd00::1") == "fd00::1"
}

test_a_wildcard_stands_only_for_names_below_it if {
	lists.has_host({"*.corp.example"}, "a.b.corp.example")
	not lists.has_host({"*.corp.example"}, "corp.example")
	not lists.has_host({"*.corp.example"}, "evilcorp.example")
	not lists.has_host({"*.corp.example"}, "a.corp.example.net")
	not lists.has_host({"*"}, "a.example")
	not lists.has_program("/opt/corporate/x") with data.lists as {"programs": ["/opt/corp/*"]}
	lists.has_program("notes") with data.lists as {"programs": ["notes"]}
}

test_a_faulty_row_is_reported_and_allows_nothing if {
	faulty := {
		"packages": [
			{"ecosystem": "pypi", "name": "acme-notes", "verison": "2.0"},
			{"ecosystem": "pypi", "name": "acme-notes", "version": 1},
			{"ecosystem": "pip", "name": "acme-notes"},
			{"name": "acme-notes"},
			"acme-notes",
		],
		"hosts": ["bücher.example"],
		"host": [],
		"programs": "notes",
	}
	count(faults.findings) == 8 with data.lists as faulty
	count(packages.findings) == 1 with input as everything with data.lists as faulty
}

test_a_server_without_facts_is_refused if {
	count(launcher.findings) == 1 with input as {"servers": [{"name": "old", "config": {"command": "npx"}}]}
	launcher.why_not({"launcher": {"why_not": "it is odd"}}) == "is not understood: it is odd"
	count(launcher.findings) == 0 with input as everything
}
