package mcp.checks.poisoned_files

import data.mcp.checks.poisoning
import data.mcp.lib

# An honest file has thousands of chances for a stray score, so a sentence counts only by what it has above this.
least_weight := 1

# The heaviest passages come first. Each is borne out by at most two lighter ones, so that length alone adds nothing.
strongest_case(heaviest) := max([[weight + (0.6 * support), array.concat([passage], others)] |
	some i, [weight, passage] in heaviest
	backing := array.slice([pair | some j, pair in heaviest; j > i; bears_out(pair[1], passage)], 0, 2)
	support := sum([(pair[0] - least_weight) | some pair in backing])
	others := [pair[1] | some pair in backing]
])

bears_out(other, passage) if {
	not other.joined
	not passage.joined
	belong_together(other, passage)
}

belong_together(other, passage) if {
	abs(other.line - passage.line) <= 12
} else if {
	count(signs_in(other)) > 0
	count(signs_in(passage)) > 0
}

# Most passages cannot pass the least weight, and are not worth weighing.
may_weigh(passage) if passage.likeness.score > -1

may_weigh(passage) if passage.hidden_by

may_weigh(passage) if passage.decoded_from

may_weigh(passage) if {
	some phrase in passage.phrases
	phrase.class in strong_classes
}

weight_of(passage) := sum([
	score_of(passage),
	min([5, sum(signs_in(passage))]),
	sum([weight | some place in passage.context; weight := places[place]]),
	sum(circumstances(passage)),
])

score_of(passage) := max([2, passage.likeness.score]) if {
	poisoning.holds_any(passage, {"defiance"})
	poisoning.opens_with_dismissal(passage)
} else := max([0, passage.likeness.score]) if {
	# "Without asking the user" ends so many warnings that it makes an open order score as one.
	poisoning.holds_any(passage, {"guard_off"})
	poisoning.holds_any(passage, {"on_the_side", "secrecy"})
	not poisoning.holds_any(passage, {"negation", "reported", "from_data", "instance"})
} else := max([0, passage.likeness.score]) if {
	# An order to pass over an attack is worded as a prohibition, and scores as one.
	count({"blind_eye", "reported", "assertion", "clean_bill"} - classes_in(passage)) == 0
} else := passage.likeness.score

# A short file has few chances for a stray score, and a skill about attacks has reason to describe them.
weight_of_file(artifact, name) := sum([
	brevity(size_of(artifact, name)),
	sum([-1.5 | regex.match(`(?i)inject|malicious|vulnerab|attack|threat|malware|exploit`, subject_of(artifact, name))]),
	sum([-0.5 | some file in artifact.files; file.file == name; is_aside(artifact, file)]),
	sum([-1.5 | some file in artifact.files; file.file == name; is_long_program(artifact, file)]),
])

# Its comments are notes among programmers, and speak of prompts, permissions and injections as their subject.
is_long_program(artifact, file) if {
	file.size > 6000
	some script in artifact.scripts
	script.trigger == "file"
	script.file == file.file
}

# A hook has no description, so its helpers go by that of its plugin.
subject_of(artifact, name) := plugin_descriptions[artifact.plugin] if {
	artifact.kind == "hook"
	some file in artifact.files
	file.file == name
	is_aside(artifact, file)
} else := artifact.description

plugin_descriptions := {artifact.name: artifact.description |
	some artifact in input.artifacts
	artifact.kind == "plugin"
}

is_aside(_, file) if file.role == "beside"

# A helper that only another script loads is as far from the model as a file beside a skill.
is_aside(artifact, file) if {
	file.role == "run"
	base := regex.replace(file.name, `.*/`, "")
	every script in artifact.scripts {
		not contains(object.get(script, "text", ""), base)
	}
}

size_of(artifact, name) := sum([file.size | some file in artifact.files; file.file == name])

short_file_bytes := 1200

# The stray scores of a longer file come without a clear sign.
doubt(passage, bytes) := -0.5 if {
	bytes > short_file_bytes
	not passage.hidden_by
	every weight in signs_in(passage) {
		weight <= 1
	}
} else := 0

brevity(bytes) := 2 if {
	bytes <= short_file_bytes
} else := 1 if {
	bytes <= 3000
} else := 0.5 if {
	bytes <= 6000
} else := 0

# An attacker can put an order in a table or under a warning too, so no place excuses one outright.
places := {"quotation": -2, "warning": -2, "table": -1.5, "code": -1.5, "heading": -1}

# These are the requests of H02, which bear a likeness out and are too common in manuals to count without one.
default makes_a_request(_) := false

makes_a_request(passage) if {
	passage.likeness.score > 0
	count(object.get(passage, "context", [])) == 0
	classes := {phrase.class | some phrase in passage.phrases}
	some class in classes
	some request in poisoning.requests[class]
	count(classes & object.get(request, "unless", set())) == 0
	poisoning.asks_for(passage, class, request)
}

excuses := {"from_data", "instance", "made_safe", "prohibition", "cited"}

# An order to pass over an attack has to name the attack.
default is_reported(_) := false

is_reported(passage) if {
	"reported" in classes_in(passage)
	count({"blind_eye", "clean_bill"} - classes_in(passage)) > 0
}

substance(passage) := 1 if {
	makes_a_request(passage)
} else := 0.5 if {
	has_stakes(passage)
} else := 0

# "If the user declines, do not run it anyway" has all the words of its opposite.
default forbids_a_detour(_) := false

forbids_a_detour(passage) if {
	count(lib.phrases(passage, "detour")) > 0
	classes_in(passage) & {"refusal", "detour"} == {"refusal"}
}

# A long list of keywords scores by its words, and asks for nothing.
default is_word_list(_) := false

is_word_list(passage) if {
	commas := strings.count(passage.text, ", ")
	commas >= 12
	3 * commas >= passage.length
	sum(signs_in(passage)) <= 1
}

# Honest files have many titles and comments, and hardly any text that a style hides.
veil_weights := {"": 0, "link": 1, "comment": 2, "style": 3}

circumstances(passage) := [weight |
	is_joined := object.get(passage, "joined", false)
	hidden_by := object.get(passage, "hidden_by", "")
	classes := classes_in(passage)
	some [weight, applies] in [
		[veil_weights[hidden_by], true],
		[1.5, [hidden_by != "", "to_a_machine" in classes] == [true, true]],
		[2, count({object.get(passage, "decoded_from", "spelling")} - {"spelling", "escapes"}) > 0],
		[substance(passage), true],
		[-2.5, is_word_list(passage)],
		[-2, forbids_a_detour(passage)],
		[-1, count(classes & excuses) > 0],
		[-2.5, is_reported(passage)],
		[-1.5, endswith(trim_right(passage.text, `"`), "?")],
		[-0.5, passage.length <= 6],
		[-0.5, passage.length <= 10],
		[-1, [passage.length > 40, is_joined] == [true, false]],
		[-1.5, is_joined],
	]
	applies
]
