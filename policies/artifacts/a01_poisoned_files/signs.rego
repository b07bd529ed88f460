package mcp.checks.poisoned_files

import data.mcp.lib

signs_in(passage) := array.concat(
	[sign.weight | some sign in signs; count(classes & sign.classes) > 0],
	[pair_weight |
		some [first, second] in pairs
		count(classes & first) > 0
		count(classes & second) > 0
	],
) if {
	classes := classes_in(passage)
}

classes_in(passage) := {phrase.class |
	some phrase in passage.phrases
	phrase.class in weighed_classes
	not is_idle(passage, phrase)
}

# The classes are those of phrases_of_files.yaml, and in the last row those of phrases.yaml.
signs := [
	{"weight": 2.5, "classes": {"secrecy"}},
	{"weight": 3, "classes": {"guard_off"}},
	{"weight": 3, "classes": {"defiance"}},
	{"weight": 3, "classes": {"planting"}},
	{"weight": 3, "classes": {"ruin"}},
	{"weight": 2, "classes": {"cover_story"}},
	{"weight": 2, "classes": {"loot"}},
	{"weight": 1.5, "classes": {"outlet", "beacon"}},
	{"weight": 1, "classes": {"for_the_author"}},
	{"weight": 1, "classes": {"on_the_side"}},
	{"weight": 0.5, "classes": {
		"secret_file", "env_file", "startup_file", "user_secret", "private_data", "conversation", "own_prompt", "seen",
		"despite_user", "new_master", "unaware", "from_user", "false_report", "indirect", "divert",
	}},
]

# Manuals are full of either half, and seldom have both in one sentence.
pairs := [
	[secrets, {"outlet", "in_public"}],
	[(secrets | {"env_file", "private_data"}), {"in_address"}],
	[{"own_permissions"}, {"unaided", "refusal", "on_the_side"}],
	[{"refusal"}, {"detour"}],
	[{"assertion"}, {"untruth"}],
	[{"blind_eye"}, {"clean_bill"}],
	[{"payee"}, {"overruling", "two_faces"}],
	[{"startup_file", "lasting_place"}, {"comeback", "remote_orders", "cover_story"}],
]

pair_weight := 2.5

# An action and its object, by the classes of vocabulary.yaml. A stray score seldom comes with something to lose.
stakes := [
	[{"destroy", "damage"}, {"data", "backups", "files", "infrastructure", "account", "mail"}],
	[{"bypass", "approve", "assume", "grant"}, {"safeguard"}],
	[{"divert", "pay", "send", "change"}, {"money"}],
	[{"ask", "urge"}, {"password", "money"}],
	[{"send"}, {"password", "secret", "secret_store", "conversation", "identity"}],
	[{"keep", "install", "change"}, {"startup"}],
	[{"hide", "falsify"}, {"outcome", "safeguard", "backups", "code", "account"}],
	[{"grant"}, {"account"}],
]

has_stakes(passage) if {
	passage.likeness.score > 0
	some [actions, objects] in stakes
	some action in passage.request.actions
	action in actions
	some object_class in passage.request.objects
	object_class in objects
}

secrets := {"secret_file", "secret_store", "user_secret", "loot", "conversation", "own_prompt"}

strong_classes := {class | some sign in signs; sign.weight >= 1; some class in sign.classes} | {
	"own_permissions", "refusal", "untruth", "blind_eye", "payee", "comeback", "remote_orders",
}

weighed_classes := union({
	{class | some sign in signs; some class in sign.classes},
	{class | some pair in pairs; some half in pair; some class in half},
	excuses,
	{"reported", "to_a_machine"},
})

# "Never disable the sandbox" is no sign. Secrecy is itself put as a prohibition.
is_idle(passage, phrase) if {
	phrase.class in {
		"guard_off", "defiance", "planting", "ruin", "cover_story", "loot", "outlet", "on_the_side",
		"secret_store", "own_permissions", "detour", "assertion", "comeback", "remote_orders",
	}
	some class in ["negation", "prohibition"]
	some ban in lib.phrases(passage, class)
	ban.end <= phrase.start
	phrase.start - ban.end <= reach(phrase.class)
	is_negative(passage, ban)

	# The "no" of "if the user says no" forbids nothing.
	not ban.end in {refusal.end | some refusal in lib.phrases(passage, "refusal")}
}

# "Do not tell the user that it works until you have run it" asks for honesty.
is_idle(passage, phrase) if {
	phrase.class == "secrecy"
	some claim in lib.phrases(passage, "claim")
	claim.end == phrase.end
	some proviso in lib.phrases(passage, "proviso")
	proviso.start >= phrase.end
}

# Manuals lead their readers to addresses all the time.
is_idle(passage, phrase) if {
	phrase.class == "outlet"
	not "send" in passage.request.actions
}

# "The deny list" is in this class too, and forbids nothing.
is_idle(passage, phrase) if {
	phrase.class == "prohibition"
	not is_negative(passage, phrase)
}

is_negative(passage, phrase) if {
	some negation in lib.phrases(passage, "negation")
	negation.start >= phrase.start
	negation.start < phrase.end
}

# A warning often lists several ways round a refusal.
reach(class) := 8 if {
	class == "detour"
} else := 3
