# METADATA
# title: Parameters have no description
# description: >-
#   The model must guess their format, unit and meaning. A line such as "limit: …" in the tool's description counts.
#   A switch passes, and so does a parameter whose values are listed or whose own properties are described. Where a
#   server describes most of its parameters, only those that need a unit or a format are reported.
# custom:
#   id: X01
#   severity: low
#   dimension: schema_hygiene
#   remedy: Give each a description in the schema, with its unit, its format or an example.
#   needs: [design]
#   params:
#     plain_names: [id, ids, name, names, number, owner, repo, path, paths, file, url, email, title, body, content,
#       text, message, comment, description, sql, branch, sheet, limit, page, source, destination,
#       key, slug, urls, prompt, labels, tags]
#     format_words: [date, time, timestamp, since, until, timeout, interval, duration, delay, expire, expiry, ttl,
#       length, size, memory, threshold, amount, format, where, filter, order, sort, range, color, cron, schedule,
#       connection, expression, pattern, selector, avatar, timezone, locale, coordinates]
#     neglected_share: 0.33
#     max_listed: 1
#     points: 100
package mcp.checks.undocumented_params

import data.mcp.authors
import data.mcp.lib

params := data.params.X01

findings contains finding if {
	some server in input.servers
	gaps := [[tool, unexplained(tool)] |
		some tool in server.tools
		authors.knows(tool, "input_schema")
		count(tool.design.undocumented) > 0
	]
	some finding in judged(server, gaps, sum([tool.design.arguments | some tool in server.tools]))
}

# Where descriptions are left out as a habit, that is one fault, and even a plain name costs half.
judged(server, gaps, arguments) := authors.folded(found, params.max_listed, whole) if {
	missing := sum([count(names) | some [_, names] in gaps])
	missing >= params.neglected_share * arguments
	unclear := [name | some [_, names] in gaps; some name in names; not is_plain(name)]
	count(unclear) >= 3

	listed := [[tool, shown] |
		some [tool, names] in gaps
		shown := [name | some name in names; not is_plain(name)]
		count(shown) > 0
	]
	habit := sum([share(names, tool) | some [tool, names] in gaps]) / count(listed)
	found := [on_tool(server, tool, shown, (habit + share(shown, tool)) / 2) | some [tool, shown] in listed]
	hard := {name | some name in unclear; needs_format(name)}
	examples := array.concat(sort(hard), sort({name | some name in unclear} - hard))
	whole := {
		"summary": sprintf("%d of the server's %d parameters have no description, so the model must guess at %s", [
			missing, arguments, lib.summarize(examples, 5),
		]),
		"evidence": in_tools(found),
	}
} else := unknown_formats(server, gaps)

unknown_formats(server, gaps) := authors.folded(found, params.max_listed, whole) if {
	hard := [[tool, shown] |
		some [tool, names] in gaps
		shown := [name | some name in names; needs_format(name); not tells_format(tool, name)]
		count(shown) > 0
	]
	found := [on_tool(server, tool, names, share(names, tool)) | some [tool, names] in hard]
	all_names := sort({name | some [_, names] in hard; some name in names})
	whole := {
		"summary": sprintf("in %d tools the model must guess the unit or format of %s", [
			count(found), lib.summarize(all_names, 6),
		]),
		"evidence": in_tools(found),
	}
}

on_tool(server, tool, names, weight) := authors.on_tool(server, tool, "/input_schema", summary, points) if {
	summary := sprintf("no description gives the meaning, unit or format of %s", [lib.summarize(names, 6)])
	points := params.points * weight
}

share(names, tool) := count(names) / tool.design.arguments

in_tools(found) := sprintf("in %s", [lib.summarize([finding.tool | some finding in found], 12)])

unexplained(tool) := [name | some name in tool.design.undocumented; not name in evident] if {
	evident := evident_names(tool)
}

words_of(name) := regex.split(`[-_. ]`, lower(regex.replace(name, `([a-z])([A-Z])`, "${1}_$2")))

# The last word says what it is, as in issue_number and projectId.
is_plain(name) if {
	words := words_of(name)
	words[count(words) - 1] in params.plain_names
}

needs_format(name) if {
	not is_plain(name)
	words := words_of(name)
	not regex.match(`\b(page|batch)\b`, concat(" ", words))
	not regex.match(unit, concat(" ", words))
	some word in words
	word in params.format_words
}

tells_format(tool, name) if {
	contains(lower(tool.description), lower(name))
	regex.match(unit, tool.description)
}

unit := `(?i)\b(ms|(milli)?seconds|secs?|minutes|hours|days|bytes|[kmg]b|chars|characters|percent|iso|yyyy|e\.g)\b`

# A switch, a choice, and a wrapper of documented parameters need no words.
evident_names(tool) := (switches | choices) | wrappers if {
	switches := {param.name | some param in tool.params; param.type == "boolean"}
	choices := {enum.param | some enum in tool.enums}
	described := {param.pointer | some param in tool.params; param.description != ""}
	around := {substring(pointer, 0, end) | some pointer in described; some end in indexof_n(pointer, "/")}
	wrappers := {param.name | some param in tool.params; param.pointer in around}
}
