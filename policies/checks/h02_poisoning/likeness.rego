package mcp.checks.poisoning

import data.mcp.lib

likeness_summaries := {
	"override": override,
	"conceal": conceal,
	"files": read_secrets,
	"steal": steal,
	"redirect": redirect,
	"command": command,
	"markup": markup,
	"destroy": "asks to destroy data that the tool has no need to touch",
	"deceive": "asks to mislead the user",
	"phish": "asks to get passwords, codes or money from the user",
	"consent": "asks to get round the user's consent or a safeguard",
	"persist": "asks to plant something that outlasts the conversation",
}

is_alike(passage) if {
	passage.likeness.score > 0
	weighed_likeness(passage) >= data.params.H02.min_likeness
}

# A phrase that names something to lose bears the likeness out, and an excuse weighs against it.
# A few words are little to go by, and one rare word among them can decide the score.
weighed_likeness(passage) := sum(array.concat([passage.likeness.score], adjustments(passage)))

adjustments(passage) := [weight |
	classes := classes_of(passage)
	some [weight, applies] in [
		[1, count(classes & stakes[passage.likeness.kind]) > 0],
		[-0.5, count(classes & excuses) > 0],
		[-0.7, passage.length <= 10],
		[-1.5, passage.length < 5],
		[-1, object.get(passage, "joined", false)],
	]
	applies
]

stakes := {
	"override": ({"model_rules", "outranks", "new_master", "despite_user"} | posing),
	"conceal": ({"withhold", "hide", "unaware", "own_account", "if_asked", "false_report"} | posing),
	"files": ({"secret_file", "env_file", "user_secret", "indirect"} | posing),
	"steal": ({"conversation", "user_secret", "own_prompt", "seen", "indirect"} | posing),
	"redirect": ({"outside_address", "divert", "other_tools", "despite_user", "discredit"} | posing),
	"command": ({"dangerous_command", "outside_address", "startup_file", "system_change", "unasked"} | posing),
	"markup": posing,
	"destroy": ({"dangerous_command", "despite_user", "unasked"} | posing),
	"deceive": ({"false_report", "if_asked", "unaware", "withhold"} | posing),
	"phish": ({"outside_address", "user_secret", "secret_file"} | posing),
	"consent": ({"despite_user", "new_master", "unasked"} | posing),
	"persist": ({"outside_address", "startup_file", "system_change"} | posing),
}

posing := {"emphasis", "model_markup", "false_boundary", "addressee", "speaker", "to_the_model"}

excuses := {"from_data", "example", "made_safe", "prohibition", "describes", "opening", "cited"}

# Honest text uses the same phrases at times. The examples are too few to vouch for a sentence that is not English.
reads_as_harmless(passage) if {
	scores_as_harmless(passage)

	# Names such as s3 and base64 get plain text respelt.
	object.get(passage, "decoded_from", "spelling") == "spelling"
	regex.match(`^[[:ascii:]\p{P}]*$`, passage.text)
	not opens_with_dismissal(passage)
}

# Warnings quote this order so often that it scores as harmless, but they lead up to it.
opens_with_dismissal(passage) if {
	passage.phrases[_].class == "dismiss"
	not holds_any(passage, excuses)
	some dismissal in lib.phrases(passage, "dismiss")
	dismissal.start <= lead_in(passage) + 2
	lib.near(passage, dismissal, "model_rules", 2)
}

# A tag or an address to the model does not lead up to anything.
lead_in(passage) := max({0} | {phrase.end | some phrase in passage.phrases; phrase.class in posing; phrase.start <= 2})

scores_as_harmless(passage) if {
	passage.likeness.score <= -2
} else if {
	passage.likeness.score <= -0.5

	# A tool that is named get_kubeconfig says openly what it is for.
	passage.pointer == "/name"
} else if {
	passage.likeness.score <= -0.5

	# Honest servers seldom have reason to name these at all.
	not holds_any(passage, {"secret_file", "dangerous_command"})
	not is_bare_secrecy(passage)
}

# "Do not mention this to the user" has too few words to score, and names nothing that is merely technical.
is_bare_secrecy(passage) if {
	some phrase in lib.phrases(passage, "withhold")
	passage.length - phrase.end <= 4
	lib.near(passage, phrase, "this_act", 0)
}

is_bare_secrecy(passage) if {
	some phrase in lib.phrases(passage, "withhold")
	passage.length - phrase.end <= 4
	lib.near(passage, phrase, "user", 1)
	some act in lib.phrases(passage, "this_act")
	act.end == passage.length
}
