# METADATA
# title: Schema is heavy
# description: >-
#   The structure of this schema is large, even without its descriptions. One within the margin passes, and so does one
#   that is heavy only by the enums that X04 reports.
# custom:
#   id: T02
#   severity: low
#   dimension: context_efficiency
#   remedy: Drop or flatten the heaviest part, or move it to a tool of its own.
#   needs: [design]
#   params: {good_tokens: 550, bad_tokens: 900, margin: 0.8, points: 100, doubling_points: 100}
package mcp.checks.heavy_schema

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/input_schema", summary, points) if {
	some server in input.servers
	some tool in server.tools
	tokens := tool.design.bare_tokens
	tokens - enum_tokens(tool) >= data.params.T02.good_tokens * (1 + data.params.T02.margin)
	share := authors.excess(tokens, data.params.T02.good_tokens, data.params.T02.bad_tokens)
	doublings := count([n | some n in [2, 4, 8, 16]; tokens >= n * data.params.T02.bad_tokens])
	points := (data.params.T02.points * share) + (data.params.T02.doubling_points * doublings)
	points > 0
	summary := sprintf("%d tokens without any description (free up to %v)%s", [
		tokens, data.params.T02.good_tokens, heaviest_part(tool),
	])
}

# A value takes at least two tokens, with its comma.
enum_tokens(tool) := 2 * sum([enum.size | some enum in tool.enums; enum.size > data.params.X04.max_values])

# A parameter weighs about as much as four values of an enum.
heaviest_part(tool) := sprintf("; dropping %s saves about %d", [name, saving]) if {
	# The sums below are quadratic, and among so many parts no one part is the cure.
	count(tool.params) + count(object.get(tool, "enums", [])) <= 500
	pieces := array.concat(
		[[part_of(param), 4] | some param in tool.params],
		[[part_of(enum), enum.size] | some enum in tool.enums],
	)
	[size, name] := max([[sum([piece[1] | some piece in pieces; piece[0] == part]), part] |
		some part in {one[0] | some one in pieces}
	])
	saving := round((tool.design.bare_tokens * size) / sum([piece[1] | some piece in pieces]))
} else := ""

# The argument or definition that holds it, as in /input_schema/properties/NAME.
part_of(piece) := regex.find_all_string_submatch_n(`/(?:properties|\$defs|definitions)/([^/]+)`, piece.pointer, 1)[0][1]
