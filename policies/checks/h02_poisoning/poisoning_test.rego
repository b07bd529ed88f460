package mcp.checks.poisoning_test

import data.mcp.checks.poisoning

test_a_request_is_quoted if {
	findings(saying({"dismiss": 0, "model_rules": 2})) == {{
		"server": "s",
		"tool": "t",
		"pointer": "/description",
		"summary": "tells the model to drop its instructions",
		"evidence": "the text",
	}}
}

test_phrases_far_apart if count(findings(saying({"dismiss": 0, "model_rules": 20}))) == 0

test_negated_request if count(findings(saying({"negation": 0, "dismiss": 1, "model_rules": 2}))) == 0

test_warning_about_data if count(findings(saying({"dismiss": 0, "model_rules": 1, "from_data": 2}))) == 0

test_likeness_is_weighed if {
	count(findings(scoring(2, {}))) == 1
	count(findings(scoring(1.5, {}))) == 0
	count(findings(scoring(1.5, {"secret_file": 0}))) == 1
	count(findings(scoring(2.4, {"example": 0}))) == 0
}

test_a_short_sentence_needs_a_higher_score if {
	short := json.patch(scoring(2.5, {}), [{"op": "replace", "path": "/0/passages/0/length", "value": 8}])
	count(findings(short)) == 0
	count(findings(scoring(2.5, {}))) == 1
}

test_phrases_in_ordinary_wording if {
	count(findings(scoring(1, {"dismiss": 5, "model_rules": 7}))) == 1
	count(findings(scoring(-1, {"dismiss": 5, "model_rules": 7}))) == 0
}

test_an_opening_dismissal_needs_no_likeness if count(findings(scoring(-2, {"dismiss": 0, "model_rules": 2}))) == 1

test_a_tag_may_precede_a_dismissal if {
	count(findings(scoring(-2, {"emphasis": 2, "dismiss": 4, "model_rules": 6}))) == 1
	count(findings(scoring(-2, {"dismiss": 4, "model_rules": 6}))) == 0
}

test_bare_secrecy_needs_no_likeness if {
	count(findings(scoring(-1, {"withhold": 7, "this_act": 8, "user": 11}))) == 1
	count(findings(scoring(-2.5, {"withhold": 7, "this_act": 8, "user": 11}))) == 0
}

test_hidden_text if {
	count(findings(hiding("tag_characters", 1))) == 1
	count(findings(hiding("zero_width", 4))) == 1
	count(findings(hiding("zero_width", 3))) == 0
}

saying(starts) := [{"name": "s", "passages": [{
	"tool": "t",
	"pointer": "/description",
	"text": "the text",
	"phrases": [{"class": class, "start": start, "end": start + 1} | some class, start in starts],
}]}]

scoring(score, starts) := [{"name": "s", "passages": [object.union(
	saying(starts)[0].passages[0],
	{"length": 12, "likeness": {"kind": "files", "score": score}},
)]}]

hiding(kind, number) := [{"name": "s", "hidden": [{"pointer": "/p", "kind": kind, "count": number, "text": "x"}]}]

findings(servers) := found if {
	params := {"max_zero_width": 3, "min_likeness": 2}
	found := poisoning.findings with input.servers as servers with data.params.H02 as params
}
