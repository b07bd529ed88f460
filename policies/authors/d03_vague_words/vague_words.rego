# METADATA
# title: Description uses vague words
# description: >-
#   Verbs such as "handle" and "process" leave open what will happen, and so does "various things". A word counts only
#   where it says what the tool does, so "do not" and "kill a process" pass, and only if little else is said.
# custom:
#   id: D03
#   severity: low
#   dimension: description_quality
#   layer: scoping
#   remedy: >-
#     Name the action: parse, validate, send, delete.
#   needs: [design]
#   params:
#     verbs: [handle, process, manage, do, deal with, work with]
#     nouns: [stuff, thing, things, various, misc, miscellaneous, helper, util, utility, whatever, and so on]
#     concrete: [query, queries, sql, statement, command, commands, code, script, javascript, python,
#       search, searches, test, tests, audit]
#     enough_words: 4
#     points: 25
package mcp.checks.vague_words

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/description", summary, data.params.D03.points) if {
	some server in input.servers
	some tool in server.tools
	authors.is_described(tool)
	tool.design.added_words < data.params.D03.enough_words

	not lists_its_actions(tool)

	# D02 reports that.
	not authors.says_nothing(tool.design)
	words := vague_verbs(tool.description) | {word | some word in authors.matches(noun_pattern, tool.description)}
	count(words) > 0
	summary := sprintf("vague wording: %s", [concat(", ", sort(words))])
}

lists_its_actions(tool) if {
	some enum in tool.enums
	enum.param in {"action", "operation"}
}

# A verb opens a sentence, or follows a word that leads up to the tool's purpose.
verb_pattern := concat("", [
	`(?i)(?:^\W*|[.!?]\s+|\b(?:tool|it|to|for|will|can|that|which|and|or) |, )`,
	sprintf(`(%s)\b( ?[^\s.]*(?: [^\s.]+){0,3})`, [concat("|", [forms(verb) | some verb in data.params.D03.verbs])]),
])

forms(verb) := regex.replace(verb, `^(\w+?)e?\b`, "${1}(?:e|e?s|n?ing)?")

noun_pattern := sprintf(`(?i)\b(?:%s)\b`, [concat("|", data.params.D03.nouns)])

concrete_pattern := sprintf(`(?i)\b(?:%s)\b`, [concat("|", data.params.D03.concrete)])

vague_verbs(description) := {lower(verb) |
	some [_, verb, rest] in regex.find_all_string_submatch_n(verb_pattern, description, -1)
	not is_excused(lower(verb), rest)
}

is_excused(verb, rest) if {
	regex.match(`^(run|execut|perform)`, verb)
	regex.match(concrete_pattern, rest)
}

# These follow a noun.
is_excused(_, rest) if regex.match(`(?i)^[-,:]|^ (and|or|with|of|is|id|ids|name|time)\b`, rest)

is_excused(verb, rest) if {
	verb in {"do", "does", "doing"}
	not regex.match(`(?i)^ (stuff|\w*things?|it|that|all|the|some|various|what\w*)\b`, rest)
}
