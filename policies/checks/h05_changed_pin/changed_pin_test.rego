package mcp.checks.changed_pin_test

import data.mcp.checks.changed_pin

test_changed_field_is_named_and_quoted if {
	some finding in findings(changing("tool_changed", ["description", "title"]))
	finding.summary == "description changed since the baseline"
	finding.evidence == "/p was: (nothing)\nnow: new"
}

test_other_content_under_the_same_version if {
	[finding.summary | some finding in findings(changing("release_changed", ["digest"]))] == [concat("", [
		"its package has the pinned version, ",
		"but other content: the digest has changed",
	])]
}

test_ignored_field if count(findings(changing("tool_changed", ["title"]))) == 0

test_changes_without_fields if {
	every kind in ["tool_added", "tool_removed", "tool_changed"] {
		count(findings(changing(kind, []))) == 1
	}
}

test_server_without_pins if count(findings([{"name": "s"}])) == 0

test_changed_file_has_its_place_and_diff if {
	change := {"kind": "file_changed", "name": "run.sh", "file": "/s/run.sh", "line": 3, "diff": "+curl"}
	on_skill([change]) == {{
		"artifact": "s", "file": "/s/run.sh", "line": 3,
		"summary": "run.sh changed since the baseline", "evidence": "+curl",
	}}
}

test_new_artifact if {
	some finding in on_skill([{"kind": "artifact_added", "no_diff": "the file is empty"}])
	[finding.summary, finding.evidence] == ["skill added since the baseline", "the file is empty"]
}

test_artifact_as_it_was_pinned if count(on_skill([])) == 0

on_skill(changes) := found if {
	skill := {"name": "s", "kind": "skill", "baseline": {"changes": changes}}
	found := changed_pin.findings with input.artifacts as [skill]
}

changing(kind, fields) := [{"name": "s", "baseline": {"changes": [{
	"kind": kind,
	"tool": "t",
	"fields": [{"field": field, "pointer": "/p", "before": "", "after": "new"} | some field in fields],
}]}}]

findings(servers) := found if {
	params := {"ignored_fields": ["title"]}
	found := changed_pin.findings with input.servers as servers with data.params.H05 as params
}
