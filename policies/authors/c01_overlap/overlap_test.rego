package mcp.checks.overlap_test

import data.mcp.checks.overlap

test_synonyms if count(findings(paired("get", ["user"], {"subject_similarity": 1}))) == 1

test_another_action if count(findings(paired("list", ["user"], {"subject_similarity": 1}))) == 0

test_told_apart if count(findings(paired("get", ["user"], {"subject_similarity": 1, "cross_referenced": true}))) == 0

test_like_descriptions if {
	count(findings(paired("get", ["account"], {"text_similarity": 0.96}))) == 1
	count(findings(paired("", ["account"], {"text_similarity": 0.9}))) == 1
	count(findings(paired("get", ["account"], {"text_similarity": 0.9}))) == 0
	count(findings(paired("get", ["account"], {"text_similarity": 1, "told_apart": true}))) == 0
}

test_names_that_give_a_way_to_choose if {
	count(findings(paired("get", ["user", "profile"], {"text_similarity": 1}))) == 0
	count(findings(paired("search", ["user"], {"text_similarity": 1}))) == 0
}

test_tools_that_need_other_things if {
	server := paired("", ["account"], {"text_similarity": 0.9})
	params := [{"name": "id", "depth": 1, "required": true}]
	count(findings(json.patch(server, [{"op": "add", "path": "/tools/0/params", "value": params}]))) == 0
}

test_a_verb_of_its_own if {
	server := paired("", ["follow"], {"text_similarity": 0.9})
	count(findings(json.patch(server, [{"op": "add", "path": "/tools/1/description", "value": "Follow one."}]))) == 0
}

test_copies_are_one_finding if {
	tools := [object.union(tool(name, "", [name]), {"description": "Same."}) | some name in ["a", "b", "c", "d"]]
	pairs := [{"first": i, "second": i + 1, "text_similarity": 1, "subject_similarity": 0} | some i in [0, 2]]
	found := findings({"tools": tools, "design": {"pairs": pairs}})
	[[finding.tool, finding.points, finding.evidence] | some finding in found] == [["b", 50, "a = b, c = d"]]
}

paired(action, subject, pair) := {
	"tools": [tool("a", "get", ["user"]), tool("b", action, subject)],
	"design": {"pairs": [object.union({"first": 0, "second": 1, "text_similarity": 0, "subject_similarity": 0}, pair)]},
}

tool(name, action, subject) := {
	"name": name,
	"words": subject,
	"description": name,
	"design": {"action": action, "effect": "read", "subject": subject, "words": 1, "added_words": 9},
}

test_a_suffix_with_a_text_of_its_own if {
	count(findings(paired("get", ["user", "data"], {"subject_similarity": 1, "text_similarity": 0.4}))) == 0
	count(findings(paired("get", ["user", "data"], {"subject_similarity": 1, "text_similarity": 0.7}))) == 1
}

test_boilerplate_on_another_object if {
	server := paired("get", ["account"], {"text_similarity": 0.96})
	count(findings(json.patch(server, [{"op": "add", "path": "/tools/0/design/words", "value": 60}]))) == 0
}

test_one_and_many if count(findings(paired("get", ["users"], {"text_similarity": 0.96}))) == 0

findings(server) := found if {
	params := {"same_text": 0.9, "similar_text": 0.6, "red_pairs": 3, "red_share": 0.25, "max_listed": 1, "points": 50}
	servers := [object.union({"name": "s"}, server)]
	found := overlap.findings with input.servers as servers with data.params.C01 as params
}
