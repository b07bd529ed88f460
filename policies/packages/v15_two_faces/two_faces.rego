# METADATA
# title: Server shows other lists to another client
# description: >-
#   It was asked twice, under two client names, and answered differently. Some servers fit their tools to the client,
#   but this is also how one shows a scanner harmless text and an agent something else.
# custom:
#   id: V15
#   severity: medium
#   layer: security
#   owasp: [MCP03]
#   remedy: >-
#     Read the difference, and start it behind serve --wrap, which judges what your client is really given. If you
#     expect the difference, add the tool to this check's accepted_tools.
#   next_step: Read what {where} would show to another client
#   needs: [conduct.differences]
#   params: {accepted_tools: []}
package mcp.checks.two_faces

import data.mcp.lib
import data.mcp.vetting

findings contains vetting.on_conduct(server, summary, concat("\n", array.slice(lines, 0, 6))) if {
	some server in input.servers
	changes := [change |
		some change in server.conduct.differences
		not object.get(change, "tool", "") in data.params.V15.accepted_tools
	]
	count(changes) > 0
	subjects := sort({subject(change) | some change in changes})
	summary := sprintf("%s see a difference in %s", [concat(" and ", server.conduct.asked_as), lib.summarize(subjects, 3)])

	# Changed text says more than a tool that comes or goes.
	lines := array.concat(
		[difference(change, field) | some change in changes; some field in change.fields],
		[concat(": ", [subject(change), replace(change.kind, "_", " ")]) | some change in changes; count(change.fields) == 0],
	)
}

subject(change) := object.get(change, "tool", object.get(change, "name", split(change.kind, "_")[0]))

difference(change, field) := sprintf("%s %s: %q, or %q", [subject(change), field.field, field.before, field.after])
