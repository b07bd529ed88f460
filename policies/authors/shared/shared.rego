# METADATA
# title: Helpers of the checks for authors
package mcp.authors

# METADATA
# description: How far a value lies from good to bad, from 0 to 1.
excess(value, good, bad) := max([0, min([1, (value - good) / max([1, bad - good])])])

# METADATA
# description: A finding on a tool, with the points that it would cost if every tool had it.
on_tool(server, tool, pointer, summary, points) := {
	"server": server.name,
	"tool": tool.name,
	"pointer": pointer,
	"summary": summary,
	"points": points / count(server.tools),
}

# METADATA
# description: False for a part of a tool that its source does not tell in full.
knows(tool, part) if not part in object.get(tool, ["origin", "unknown"], [])

# METADATA
# description: True if a tool has a description that can be judged.
is_described(tool) if {
	knows(tool, "description")
	tool.design.words > 0
}

# METADATA
# scope: document
# description: True for a description that would fit any tool, or that only pads the tool's name.
says_nothing(design) if design.specific_words == 0

says_nothing(design) if {
	design.vague_words > 1
	design.added_words < 2
}

# Among several specific words, one that seems vague is mostly part of a name, as in "Service Management".
says_nothing(design) if {
	design.vague_words == 1
	design.added_words < 2
	design.specific_words < 3
}

says_nothing(design) if {
	design.added_words < 2
	design.words >= 12 + (8 * design.added_words)
}

# METADATA
# scope: document
# description: True for a schema that says nothing, and for an open one where the tool plainly takes something.
hides_arguments(tool) if count(object.filter(tool.input_schema, (declaring | {"type"}))) == 0

hides_arguments(tool) if {
	count(object.filter(tool.input_schema, declaring)) == 0
	object.get(tool.input_schema, "additionalProperties", true) != false
	takes_something(tool)
}

declaring := {"properties", "patternProperties", "$ref", "anyOf", "oneOf", "allOf"}

takes_something(tool) if {
	tool.design.action in {"search", "create", "update", "write", "append", "move", "rename", "copy", "send", "delete"}
}

takes_something(tool) if regex.match(`(?i)\b(given|specified|specific|by (its |their )?(id|name))\b`, tool.description)

# METADATA
# description: The distinct matches of a pattern, in lower case and in order.
matches(pattern, text) := sort({lower(trim_space(found)) | some found in regex.find_n(pattern, text, 20)})

# METADATA
# description: >-
#   The findings of one cause. If there are more than `limit`, the first stands for all, with their points and
#   these changes. It keeps its tool and pointer, and so the fingerprint that a baseline or waiver holds.
folded(found, limit, changes) := found if {
	count(found) <= limit
} else := [object.union_n([found[0], changes, {"points": sum([finding.points | some finding in found])}])]

# METADATA
# description: True for two tools with one description, of which one has the other's name with a prefix or suffix.
are_aliases(first, second) if {
	first.description == second.description
	some [long, short] in [[first.name, second.name], [second.name, first.name]]
	true in {startswith(long, short), endswith(long, short)}
}
