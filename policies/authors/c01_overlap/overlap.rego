# METADATA
# title: Tools overlap
# description: The model has little to choose between these by. A pair passes if one description names the other tool.
# custom:
#   id: C01
#   severity: low
#   dimension: surface_redundancy
#   layer: scoping
#   remedy: Keep one of the two, or have each description say when to use the other.
#   needs: [design]
#   params: {same_text: 0.8, similar_text: 0.6, red_pairs: 3, red_share: 0.25, max_listed: 2, points: 50}
package mcp.checks.overlap

import data.mcp.authors
import data.mcp.lib

findings contains object.union(finding, {"band": band}) if {
	some server in input.servers
	overlaps := [[pair, reason(server.tools[pair.first], server.tools[pair.second], pair)] |
		some pair in server.design.pairs
		not pair.cross_referenced
	]
	tolerated := max([data.params.C01.red_pairs, data.params.C01.red_share * count(server.tools)])
	band := {true: "red", false: "yellow"}[count(overlaps) > tolerated]

	some is_copy in [true, false]
	alike := [overlap | some overlap in overlaps; overlap[1] == "their descriptions are the same" == is_copy]
	some finding in reported(server, alike, is_copy)
}

reported(server, overlaps, false) := reported_pairs(server, overlaps)

# Many copies come of one decision, such as a second name for each tool.
reported(server, overlaps, true) := authors.folded(found, data.params.C01.max_listed, whole) if {
	found := reported_pairs(server, overlaps)
	names := [concat(" = ", [server.tools[pair.first].name, server.tools[pair.second].name]) | some [pair, _] in overlaps]
	whole := {
		"summary": sprintf("%d pairs of tools have the same description, so the model pays for both and picks by chance", [
			count(found),
		]),
		"evidence": lib.summarize(names, 12),
	}
}

reported_pairs(server, overlaps) := [on_pair(server, pair, why) | some [pair, why] in overlaps]

on_pair(server, pair, why) := authors.on_tool(server, server.tools[pair.second], "/name", summary, points) if {
	points := data.params.C01.points * (1 + floor(pair.text_similarity))
	summary := sprintf("overlaps with %s: %s", [server.tools[pair.first].name, why])
}

same_text := data.params.C01.same_text

similar_text := data.params.C01.similar_text

reason(first, second, pair) := "they have the same name" if {
	first.name == second.name
} else := "their descriptions are the same" if {
	first.description == second.description
	first.design.words > 0
} else := "their names mean the same" if {
	first.design.action == second.design.action
	pair.subject_similarity == 1
	plurals(first) == plurals(second)
	direction(first) == direction(second)
	may_do_the_same(first, second, pair)
	not adds_another_thing(first, second)
	not asks_for_another_part(first, second, pair)
} else := "their descriptions are nearly the same" if {
	count({first.design.effect, second.design.effect} - {""}) < 2
	count({first.design.action, second.design.action} - {""}) < 2
	not narrows(first.design.subject, second.design.subject)
	may_share_a_subject(first, second, pair)
	pair.text_similarity >= same_text
	direction(first) == direction(second)
	not pair.told_apart
	not differ_in_number(first, second, pair)
	not has_plural_of(first, second)
	not has_plural_of(second, first)
	need_the_same(first, second)
	not has_own_verb(first, second)
	not has_own_verb(second, first)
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

may_share_a_subject(_, _, pair) if pair.subject_similarity == 1

# A sentence or two has no room for boilerplate, so the names are synonyms.
may_share_a_subject(first, second, pair) if {
	pair.text_similarity >= (1 + same_text) / 2
	max([first.design.words, second.design.words]) <= 20
}

# Beside get_table, get_table_data is another thing, if each has a description of its own.
asks_for_another_part(first, second, pair) if {
	pair.text_similarity < similar_text
	min([first.design.added_words, second.design.added_words]) > 0
	some [short, long] in [[first.words, second.words], [second.words, first.words]]
	some part in ["data", "info", "information", "detail", "details"]
	long == array.concat(short, [part])
}

has_plural_of(tool, other) if {
	some word in other.words
	not word in tool.words
	some ending in ["s", "es"]
	concat("", [word, ending]) in tool.words
}

direction(tool) := [word | "to" in tool.words; some word in tool.design.subject]

# The names get_user and get_users tell one from many, and group_members is not member_groups.
plurals(tool) := {word | some word in tool.words; endswith(word, "s")}

differ_in_number(first, second, pair) if {
	pair.subject_similarity == 1
	plurals(first) != plurals(second)
}

required(tool) := {param.name | some param in tool.params; param.depth == 1; param.required}

# Tools that need other things do other things, unless all that they need is only named otherwise.
need_the_same(first, second) if required(first) == required(second)

need_the_same(first, second) if {
	count(required(first)) == count(required(second))
	count(required(first) & required(second)) == 0
}

# To add a label to a mail is not to create one.
adds_another_thing(first, second) if {
	first.design.action == "create"
	not need_the_same(first, second)
}

# A verb that the host does not know opens the description, as in account_follow: "Follow an account."
has_own_verb(tool, other) if {
	tool.design.action == ""
	some word in regex.find_n(`^\w+`, lower(tool.description), 1)
	word in tool.words
	not word in other.words
	not startswith(lower(other.description), word)
}

# The names get_branch and get_protected_branch tell the model which to take.
narrows(a, b) if {
	count(a) != count(b)
	min([count(a), count(b)]) > 0
	count({word | some word in array.concat(a, b)}) == max([count(a), count(b)])
}
