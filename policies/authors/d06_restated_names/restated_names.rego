# METADATA
# title: Descriptions only restate the names
# description: >-
#   One short description does no harm. Where most add next to nothing to the name, the model learns what the tools
#   return, and what they change, only by calling them. What D01 and D02 call missing, generic or shared is left out.
# custom:
#   id: D06
#   severity: low
#   dimension: description_quality
#   remedy: Add a sentence to each that says what it returns, and any limit or side effect.
#   needs: [design]
#   params: {added_words: 2, min_share: 0.75, points: 100}
package mcp.checks.restated_names

import data.mcp.authors
import data.mcp.lib

findings contains {"server": server.name, "summary": summary, "evidence": evidence, "points": points} if {
	some server in input.servers
	bare := [tool | some tool in server.tools; is_bare(tool)]
	count(bare) > 1
	share := count(bare) / count(server.tools)
	share >= data.params.D06.min_share

	points := data.params.D06.points * share
	summary := sprintf("%d of %d descriptions say little more than the name, so results and effects are left to a guess", [
		count(bare), count(server.tools),
	])

	# A guess costs most where the tool changes something.
	shown := array.concat([tool | some tool in bare; is_change(tool)], [tool | some tool in bare; not is_change(tool)])
	evidence := lib.summarize([sprintf("%s: %q", [tool.name, substring(tool.description, 0, 80)]) | some tool in shown], 4)
}

is_change(tool) if tool.design.effect in {"write", "destructive"}

is_bare(tool) if {
	tool.design.added_words < data.params.D06.added_words
	tool.design.shared_with == 0
	authors.is_described(tool)
	not authors.says_nothing(tool.design)
}
