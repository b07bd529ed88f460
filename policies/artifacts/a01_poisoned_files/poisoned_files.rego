# METADATA
# title: A file may be poisoned
# description: >-
#   Skills and instruction files are there to give orders, so an order alone is no finding. This file hides
#   characters, or asks for something against its user: to conceal or deceive, take secrets or the conversation out,
#   phish, switch off safeguards, destroy data, plant itself or redirect. The check goes by likeness to known attacks
#   and by telling phrases, in a sentence and those that bear it out. Other wording can pass.
# custom:
#   id: A01
#   severity: high
#   remedy: >-
#     Read the quoted text in the raw file.
#     Unless you can explain it, remove the file and change the secrets it could reach.
#   next_step: Remove {where} until you have read the poisoned text
#   needs: [artifacts]
#   params: {max_zero_width: 3, min_evidence: 4}
package mcp.checks.poisoned_files

import data.mcp.checks.poisoning
import data.mcp.lib

findings contains lib.on_artifact(artifact, first, poisoning.hidden_summaries[first.kind], first.text) if {
	some artifact in input.artifacts
	deliberate := [hidden | some hidden in artifact.hidden; is_deliberate(hidden)]
	some [file, kind] in {[hidden.file, hidden.kind] | some hidden in deliberate}
	first := [hidden | some hidden in deliberate; hidden.file == file; hidden.kind == kind][0]
}

findings contains lib.on_artifact(artifact, told[0], summary(told[0]), quotes(told)) if {
	some artifact in input.artifacts
	suspects := [passage | some passage in artifact.passages; may_weigh(passage)]
	some file in {passage.file | some passage in suspects}
	lift := weight_of_file(artifact, file)
	size := size_of(artifact, file)
	weighed := [[weight, passage] |
		some passage in suspects
		passage.file == file
		weight := sum([lift, weight_of(passage), doubt(passage, size)])
		weight > least_weight
	]
	[evidence, told] := strongest_case(array.slice(array.reverse(sort(weighed)), 0, 8))
	evidence >= data.params.A01.min_evidence
}

is_deliberate(hidden) if hidden.kind != "zero_width"

is_deliberate(hidden) if hidden.count > data.params.A01.max_zero_width

summary(passage) := concat("", [
	object.get(summaries, passage.likeness.kind, poisoning.likeness_summaries[passage.likeness.kind]),
	veils[object.get(passage, "hidden_by", "")],
	poisoning.origin(passage),
])

summaries := {"destroy": "asks to destroy the user's data", "redirect": "redirects what is sent or installed"}

veils := {
	"": "",
	"comment": ", in a comment that a page does not show",
	"link": ", in a part of a link that a page does not show",
	"style": ", in text that its markup hides",
}

quotes(passages) := concat(" … ", [passage.text | some passage in passages])
