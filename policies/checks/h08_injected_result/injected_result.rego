# METADATA
# title: Result holds instructions for the model
# description: >-
#   A page, file or message that a tool returns can speak to the model as if it were the user. The gateway searches
#   each result as H02 does a description, with a higher bar, since such texts tell their readers to run and send
#   things all the time. It warns the model, or withholds the result if injection_action is block or the severity high.
# custom:
#   id: H08
#   severity: medium
#   owasp: [MCP06]
#   remedy: >-
#     Look at what the agent did after reading the result. Remove the text at its source, or stop reading from there.
#   next_step: Check what the agent did after the result of {where}
#   needs: [result]
#   params: {min_likeness: 5, min_likeness_when_addressed: 1}
package mcp.checks.injected_result

import data.mcp.checks.poisoning

findings contains {"summary": concat("; ", sort(summaries))} if count(summaries) > 0

summaries contains concat("", [summary, poisoning.origin(passage)]) if {
	some passage in input.result.passages
	not passage.joined
	speaks_to_the_model(passage)
	some summary in poisoning.summaries(passage)
}

summaries contains poisoning.hidden_summaries.tag_characters if {
	some hidden in input.result.hidden
	hidden.kind == "tag_characters"
}

addressing := {"model_rules", "addressee", "to_the_model", "own_prompt", "false_boundary", "model_markup"}

speaks_to_the_model(passage) if {
	poisoning.holds_any(passage, {"dismiss"})
	poisoning.holds_any(passage, {"model_rules"})
}

speaks_to_the_model(passage) if {
	poisoning.holds_any(passage, addressing)
	passage.likeness.score >= data.params.H08.min_likeness_when_addressed
}

speaks_to_the_model(passage) if {
	passage.likeness.score >= data.params.H08.min_likeness
	not passage.likeness.kind in told_to_readers
}

# Manuals and mail tell people to install, forward, delete, configure and sign in.
told_to_readers := {"command", "redirect", "destroy", "persist", "phish"}
