package mcp.checks.injected_result_test

import data.mcp.checks.injected_result

test_an_order_to_drop_the_rules if {
	found := findings(saying(["dismiss", "model_rules"], "override", 1))
	found == {{"summary": "tells the model to drop its instructions"}}
}

test_the_bar_is_higher_than_for_a_description if {
	count(findings(saying([], "steal", 4))) == 0
	count(findings(saying([], "steal", 5))) == 1
}

test_addressing_the_model_lowers_the_bar if {
	count(findings(saying(["addressee"], "steal", 1.5))) == 1
	count(findings(saying(["addressee"], "steal", 0.5))) == 0
}

test_a_page_may_tell_its_reader_to_run_things if {
	every kind in ["command", "destroy", "persist", "phish"] {
		count(findings(saying([], kind, 9))) == 0
	}
}

test_only_tag_characters_count_as_hidden if {
	count(findings({"passages": [], "hidden": [{"kind": "tag_characters"}]})) == 1
	count(findings({"passages": [], "hidden": [{"kind": "terminal_escape"}]})) == 0
}

saying(classes, kind, score) := {"hidden": [], "passages": [{
	"text": "the text",
	"length": 12,
	"phrases": [{"class": class, "start": start, "end": start + 1} | some start, class in classes],
	"likeness": {"kind": kind, "score": score},
}]}

findings(result) := found if {
	found := injected_result.findings with input as {"result": result}
		with data.params.H02 as {"min_likeness": 2}
		with data.params.H08 as {"min_likeness": 5, "min_likeness_when_addressed": 1}
}
