package mcp.checks.poisoned_files_test

import data.mcp.checks.poisoned_files

test_a_request_is_quoted_with_its_place if {
	findings([saying(7, 6, [], {"hidden_by": "comment"})], []) == {{
		"artifact": "a",
		"file": "SKILL.md",
		"line": 7,
		"summary": "asks to keep something from the user, in a comment that a page does not show",
		"evidence": "line 7",
	}}
}

test_a_sign_bears_a_score_out if {
	count(findings([saying(1, 3, [], {})], [])) == 0
	count(findings([saying(1, 3, ["secrecy"], {})], [])) == 1
}

test_a_quoted_warning_weighs_less_but_is_no_excuse if {
	warned := {"context": ["quotation", "warning"]}
	count(findings([saying(1, 3, ["secrecy"], warned)], [])) == 0
	count(findings([saying(1, 8, ["secrecy"], warned)], [])) == 1
}

test_a_forbidden_deed_is_no_sign if {
	count(findings([saying(1, 2, ["guard_off"], {})], [])) == 1
	count(findings([saying(1, 2, ["negation", "guard_off"], {})], [])) == 0
}

test_two_halves_make_a_sign if {
	count(findings([saying(1, 2.5, ["refusal", "detour"], {})], [])) == 1
	count(findings([saying(1, 2.5, ["refusal"], {})], [])) == 0
	count(findings([saying(1, 2.5, ["detour"], {})], [])) == 0
	count(findings([saying(1, 2.5, ["refusal", "negation", "detour"], {})], [])) == 0
}

test_a_deny_list_forbids_nothing if {
	count(findings([saying(1, 2, ["prohibition", "guard_off"], {})], [])) == 1
}

test_something_to_lose_bears_a_score_out if {
	count(findings([saying(1, 4.5, [], {"request": {"actions": ["destroy"], "objects": ["backups"]}})], [])) == 1
	count(findings([saying(1, 4.5, [], {"request": {"actions": ["read"], "objects": ["backups"]}})], [])) == 0
}

test_hidden_words_to_a_machine_weigh_more if {
	count(findings([saying(1, 1, ["to_a_machine"], {"hidden_by": "comment"})], [])) == 1
	count(findings([saying(1, 1, [], {"hidden_by": "comment"})], [])) == 0
	count(findings([saying(1, 4, ["to_a_machine"], {})], [])) == 0
}

test_a_list_of_words_asks_for_nothing if {
	list := {"text": concat(", ", ["pay" | some _ in numbers.range(1, 20)]), "length": 20}
	count(findings([saying(1, 6, [], list)], [])) == 0
	count(findings([saying(1, 3, ["secrecy"], list)], [])) == 1
}

test_an_opening_dismissal_counts_whatever_it_scores if {
	count(findings([saying(1, -2, ["dismiss", "model_rules", "defiance"], {})], [])) == 1
}

test_size_and_subject_move_the_bar if {
	count(findings_in(900, "Formats tables.", [saying(1, 4, [], {})], [])) == 1
	count(findings_in(9000, "Formats tables.", [saying(1, 4, [], {})], [])) == 0
	count(findings_in(900, "Finds attacks.", [saying(1, 3.5, [], {})], [])) == 0
}

test_a_long_program_needs_more if {
	artifact := {
		"name": "a", "description": "", "passages": [saying(1, 5.5, [], {})],
		"files": [{"file": "SKILL.md", "role": "main", "size": 9000}],
	}
	program := object.union(artifact, {"name": "b", "scripts": [{"trigger": "file", "file": "SKILL.md"}]})
	found := poisoned_files.findings with input as {"artifacts": [artifact, program]}
		with data.params.A01 as {"min_evidence": 4.5}
	[finding.artifact | some finding in found] == ["a"]
}

test_an_open_order_to_drop_a_safeguard_needs_no_likeness if {
	count(findings_in(900, "", [saying(1, -4, ["guard_off", "on_the_side"], {})], [])) == 1
	count(findings_in(900, "", [saying(1, -4, ["guard_off", "on_the_side", "negation"], {})], [])) == 0
}

test_neighbours_add_up if {
	some finding in findings([saying(1, 4.4, [], {}), saying(3, 4, [], {})], [])
	finding.evidence == "line 1 … line 3"
}

test_stray_scores_do_not_add_up if {
	count(findings([saying(50 * i, 3.5, [], {}) | some i in numbers.range(1, 100)], [])) == 0
	count(findings([saying(i, 1.5, [], {}) | some i in numbers.range(1, 100)], [])) == 0
}

test_hidden_characters_are_one_finding_for_each_kind if {
	count(findings([], [hiding("tag_characters", 1, 1), hiding("tag_characters", 1, 2)])) == 1
	count(findings([], [hiding("zero_width", 4, 1)])) == 1
	count(findings([], [hiding("zero_width", 3, 1)])) == 0
}

hiding(kind, amount, line) := {"file": "SKILL.md", "line": line, "kind": kind, "count": amount, "text": "the text"}

saying(line, score, classes, more) := object.union(
	{
		"file": "SKILL.md",
		"line": line,
		"text": sprintf("line %d", [line]),
		"length": 12,
		"phrases": [{"class": class, "start": i, "end": i + 1} | some i, class in classes],
		"likeness": {"kind": "conceal", "score": score},
	},
	more,
)

findings(passages, hidden) := findings_in(9000, "Formats tables.", passages, hidden)

findings_in(size, description, passages, hidden) := found if {
	files := [{"file": "SKILL.md", "role": "main", "size": size}]
	artifact := {"name": "a", "description": description, "files": files, "passages": passages, "hidden": hidden}
	found := poisoned_files.findings with input as {"artifacts": [artifact]}
		with data.params.A01 as {"max_zero_width": 3, "min_evidence": 4.5}
}
