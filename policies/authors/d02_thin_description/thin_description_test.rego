package mcp.checks.thin_description_test

import data.mcp.checks.thin_description

costs := {"generic": 5, "shared": 4, "tiny": 3, "repeats_name": 2, "short": 1}

test_each_fault if {
	points(designed({"specific_words": 0})) == [5]
	points(designed({"vague_words": 2})) == [5]
	points(designed({"vague_words": 1, "specific_words": 2})) == [5]
	points(designed({"vague_words": 1})) == []
	points(designed({"words": 20})) == [5]
	points(designed({"shared_with": 1})) == [4]
	points(designed({"words": 2})) == [3]
	points(designed({"own_words": 0, "words": 10})) == [2]
	points(designed({"words": 5})) == [1]
}

test_a_plain_sentence_is_only_a_note if {
	some finding in findings(designed({"words": 5}))
	finding.band == "green"
}

test_a_sentence_of_the_name if points(designed({"own_words": 0})) == []

test_a_full_sentence if points(designed({})) == []

test_described_parameters_make_up_for_few_words if {
	points(designed({"words": 2, "action": "start", "subject": ["browser"], "arguments": 1, "undocumented": []})) == []
}

test_a_shared_text_is_one_finding_and_an_alias_none if {
	points(twins("get_page", "drop_page")) == [4]
	points(twins("get_page", "wiki_get_page")) == []
}

twins(first, second) := {
	"tools": [object.union(designed({"shared_with": 1}).tools[0], {"name": name}) | some name in [first, second]],
	"design": {"pairs": [{"first": 0, "second": 1}]},
}

sound := {"words": 6, "specific_words": 3, "added_words": 1, "own_words": 1, "vague_words": 0, "shared_with": 0}

designed(changes) := {"tools": [{
	"name": "t",
	"description": "Shows the working tree status",
	"design": object.union(sound, changes),
}]}

points(server) := [finding.points | some finding in findings(server)]

test_a_clear_name_without_arguments if {
	every arguments, want in {0: [], 1: [3]} {
		tool := object.union(designed({"words": 2, "arguments": arguments}).tools[0], {"words": ["reset", "count"]})
		points({"tools": [tool]}) == want
	}
}

findings(server) := found if {
	params := {"tiny_words": 3, "short_words": 6, "padded_words": 10, "max_listed": 1, "points": costs}
	servers := [object.union({"name": "s"}, server)]
	found := thin_description.findings with input.servers as servers with data.params.D02 as params
}
