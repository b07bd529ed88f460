# METADATA
# title: Tools overlap
# description: The model has little to choose between these by. A pair passes if one description names the other tool.
# custom:
#   id: C01
#   severity: medium
#   dimension: surface_redundancy
#   layer: scoping
#   remedy: Keep one of the two, or have each description say when to use the other.
#   needs: [design]
#   params: {same_text: 0.8, similar_text: 0.6, red_pairs: 3, red_share: 0.25, points: 50}
package mcp.checks.overlap

import data.mcp.authors

findings contains object.union(finding, {"band": band}) if {
	some server in input.servers
	overlaps := [[pair, reason(server.tools[pair.first], server.tools[pair.second], pair)] |
		some pair in server.design.pairs
		not pair.cross_referenced
	]
	tolerated := max([data.params.C01.red_pairs, data.params.C01.red_share * count(server.tools)])
	band := {true: "red", false: "yellow"}[count(overlaps) > tolerated]

	some [pair, why] in overlaps
	points := data.params.C01.points * (1 + floor(pair.text_similarity))
	summary := sprintf("overlaps with %s: %s", [server.tools[pair.first].name, why])
	finding := authors.on_tool(server, server.tools[pair.second], "/name", summary, points)
}

same_text := data.params.C01.same_text

similar_text := data.params.C01.similar_text

reason(first, second, pair) := "they have the same name" if {
	first.name == second.name
} else := "their names mean the same" if {
	first.design.action == second.design.action
	pair.subject_similarity == 1
	plurals(first) == plurals(second)
	direction(first) == direction(second)
	may_do_the_same(first, second, pair)
} else := "their descriptions are the same" if {
	first.description == second.description
	first.design.words > 0
} else := "their descriptions are nearly the same" if {
	count({first.design.effect, second.design.effect} - {""}) < 2
	count({first.design.action, second.design.action} - {""}) < 2
	not narrows(first.design.subject, second.design.subject)
	may_share_a_subject(first, second, pair)
	pair.text_similarity >= same_text
	direction(first) == direction(second)
	not pair.told_apart
}

# The names add_label and create_label may stand for different things, and the descriptions then say so.
may_do_the_same(_, _, pair) if pair.text_similarity >= similar_text / 2

may_do_the_same(first, second, _) if min([first.design.added_words, second.design.added_words]) < 3

may_do_the_same(first, second, _) if {
	first.design.effect == "read"
	first.design.subject == second.design.subject
}

# Two clear names, such as list_projects and list_todos, outweigh a text that is mostly boilerplate.
may_share_a_subject(first, second, _) if "" in {first.design.action, second.design.action}

may_share_a_subject(_, _, pair) if pair.text_similarity >= (1 + same_text) / 2

direction(tool) := [word | "to" in tool.words; some word in tool.design.subject]

# The names get_user and get_users tell one from many.
plurals(tool) := count([word | some word in tool.words; endswith(word, "s")])

# The names get_branch and get_protected_branch tell the model which to take.
narrows(a, b) if {
	count(a) != count(b)
	min([count(a), count(b)]) > 0
	count({word | some word in array.concat(a, b)}) == max([count(a), count(b)])
}
