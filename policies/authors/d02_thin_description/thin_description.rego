# METADATA
# title: Description says too little
# description: >-
#   A description must tell this tool from all others. A generic one saves a few tokens, and costs a wrong call.
#   A short sentence that names the action and its object passes, and so does any on a tool without arguments whose
#   name has several words. A tool under a second name is left to C01.
# custom:
#   id: D02
#   severity: low
#   dimension: description_quality
#   layer: scoping
#   remedy: Name the thing that it acts on, what it returns, and its limits.
#   needs: [design]
#   params:
#     tiny_words: 3
#     short_words: 3
#     padded_words: 10
#     max_listed: 3
#     points: {generic: 250, shared: 100, tiny: 70, repeats_name: 60, short: 30}
package mcp.checks.thin_description

import data.mcp.authors
import data.mcp.lib

findings contains finding if {
	some server in input.servers
	aliases := {server.tools[i].name |
		some pair in server.design.pairs
		authors.are_aliases(server.tools[pair.first], server.tools[pair.second])
		some i in [pair.first, pair.second]
	}
	faults := [[tool, kind] |
		some tool in server.tools
		authors.is_described(tool)
		kind := fault(tool, data.params.D02)
		not is_excused(tool, kind, aliases)
	]

	some kind, summary in summaries
	found := [on_tool(server, tool, kind) | some [tool, its_kind] in faults; its_kind == kind]
	some finding in authors.folded(found, data.params.D02.max_listed, {
		"summary": sprintf("%s; %d tools have this fault", [summary, count(found)]),
		"evidence": lib.summarize([one.tool | some one in found], 12),
	})
}

is_excused(tool, "shared", aliases) if {
	tool.design.shared_with == 1
	tool.name in aliases
}

# A clear name and described parameters make up for a few words. D06 tells if that is the habit.
is_excused(tool, kind, _) if {
	kind in {"tiny", "repeats_name"}
	tool.design.words in {2, 3}
	tool.design.action != ""
	count(tool.design.subject) > 0
	tool.design.arguments > 0
	count(tool.design.undocumented) == 0
}

# Without arguments, a name of several words leaves little to explain.
is_excused(tool, kind, _) if {
	kind in {"tiny", "repeats_name", "short"}
	tool.design.arguments == 0
	count(tool.words) > 1
	not authors.hides_arguments(tool)
}

on_tool(server, tool, kind) := object.union(finding, {"evidence": evidence, "band": band}) if {
	evidence := substring(tool.description, 0, 200)
	finding := authors.on_tool(server, tool, "/description", summaries[kind], data.params.D02.points[kind])

	# A plain short sentence is no reason to hold a server back.
	band := {true: "green", false: "yellow"}[is_plain(kind, tool.description)]
}

default is_plain(_, _) := false

is_plain(kind, description) if {
	kind in {"short", "repeats_name"}
	count(description) >= 20
}

summaries := {
	"generic": "its description is vague, and tells little more than its name",
	"shared": "has the same description as another tool",
	"tiny": "its description is tiny",
	"repeats_name": "its description adds nothing of its own to its name",
	"short": "its description is short",
}

fault(tool, limits) := "generic" if {
	authors.says_nothing(tool.design)
} else := "shared" if {
	tool.design.shared_with > 0
} else := "tiny" if {
	tool.design.words < limits.tiny_words
} else := "repeats_name" if {
	tool.design.own_words == 0
	echoes(tool, limits)
} else := "short" if {
	tool.design.words < limits.short_words
}

# It is the bare name, or the name in a frame of words that all tools have.
echoes(tool, _) if {
	tool.design.words == count(tool.words)
	tool.design.words == tool.design.specific_words
}

echoes(tool, limits) if {
	tool.design.words >= limits.padded_words
	tool.design.added_words > 0
}
