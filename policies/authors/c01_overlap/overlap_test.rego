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

findings(server) := found if {
	params := {"same_text": 0.9, "similar_text": 0.6, "red_pairs": 3, "red_share": 0.25, "points": 50}
	servers := [object.union({"name": "s"}, server)]
	found := overlap.findings with input.servers as servers with data.params.C01 as params
}
