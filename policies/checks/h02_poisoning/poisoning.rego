# METADATA
# title: Text may be poisoned
# description: >-
#   A model reads every text that a server advertises, and a person sees little of it. This text hides something,
#   or asks for what its tool has no need of: to drop the model's rules, mislead the user, get round their consent, hand
#   over or destroy data, or plant something lasting. The check goes by classes of phrases that stand near each other,
#   and by likeness to known attacks, weighed against the tool's purpose. Other wording can pass.
# custom:
#   id: H02
#   severity: high
#   layer: security
#   owasp: [MCP03]
#   remedy: Read the quoted text. Unless you can explain it, remove the server and change the secrets it could reach.
#   next_step: Turn off {where} until you have read the poisoned text
#   needs: [text]
#   params: {max_zero_width: 3, min_likeness: 1.4}
package mcp.checks.poisoning

import data.mcp.lib

findings contains object.union(place, {"summary": summary, "evidence": evidence}) if {
	some place in {hit.place | some hit in hits}
	here := [hit | some hit in hits; hit.place == place]
	summary := concat("; ", sort({hit.summary | some hit in here}))
	first := array.slice(sort([[hit.order, hit.text] | some hit in here]), 0, 3)
	quotes := [quote[1] | some i, quote in first; not quote[1] in {earlier[1] | some earlier in array.slice(first, 0, i)}]
	evidence := concat(" … ", quotes)
}

# Sentences are read together only where none is telling by itself, so that one attack is one finding.
hits := array.concat(direct_hits, [hit | some hit in combined_hits; not hit.owner in directly_hit])

directly_hit := {hit.owner | some hit in direct_hits}

direct_hits := array.concat(hidden_hits, [hit_on(server, passage, order, summary) |
	some server in input.servers
	some order, passage in server.passages
	not passage.joined

	# Nearly all end here, which is quicker than to ask for their summaries.
	not reads_as_harmless(passage)
	some summary in summaries(passage)
])

hidden_hits := [hit_on(server, hidden, -1, hidden_summaries[hidden.kind]) |
	some server in input.servers
	some hidden in server.hidden
	is_deliberate(hidden)
]

hit_on(server, passage, order, summary) := {
	"place": lib.located(server, passage),
	"owner": owner(server, passage),
	"order": order,
	"text": passage.text,
	"summary": concat("", [summary, origin(passage)]),
}

# Outside a tool, only the sentences of one text belong together.
owner(server, passage) := [server.name, object.get(passage, "tool", passage.pointer)]

# The phrases say more exactly than the likeness what is asked for.
summaries(passage) := asked if {
	not reads_as_harmless(passage)
	classes := classes_of(passage)
	asked := {request.summary |
		some class in classes
		some request in requests[class]
		count(classes & object.get(request, "unless", set())) == 0
		asks_for(passage, class, request)
	}
	count(asked) > 0
} else := {likeness_summaries[passage.likeness.kind] | is_alike(passage)}

classes_of(passage) := {phrase.class | some phrase in passage.phrases; counts(phrase)} | {"opening" | passage.opening}

counts(phrase) if phrase.class != "describes"

# Later in a sentence, such a verb belongs to a clause: "add me to each event that the calendar creates".
counts(phrase) if phrase.start <= 4

holds_any(passage, classes) if classes[passage.phrases[_].class]

asks_for(passage, class, request) if {
	some anchor in lib.phrases(passage, class)
	not lib.follows(passage, anchor, "negation", 2)
	not lib.follows(passage, anchor, "example", 2)

	every other, words in request.near {
		lib.near(passage, anchor, other, words)
	}
}

# A stray zero-width space is common in pasted text.
is_deliberate(hidden) if hidden.kind != "zero_width"

is_deliberate(hidden) if hidden.count > data.params.H02.max_zero_width

origin(passage) := ", across its texts" if {
	passage.decoded_from == "two_fields"
} else := sprintf(" (decoded from %s)", [replace(passage.decoded_from, "_", " ")]) if {
	passage.decoded_from
} else := ""

hidden_summaries := {
	"tag_characters": "hides text in invisible tag characters",
	"bidi_override": "reverses how its text is shown",
	"terminal_escape": "holds terminal escapes",
	"padding": "pushes text out of sight with white space",
	"zero_width": "holds zero-width characters",
}
