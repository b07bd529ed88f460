# METADATA
# title: Server name is nearly a well-known one
# description: People take such a name for the original, and registries may take it for a typosquat.
# custom:
#   id: N07
#   severity: medium
#   layer: name
#   remedy: Choose a name of your own, or put your scope in front.
#   needs: [design]
#   params:
#     one_edit_from: 4
#     two_edits_from: 6
#     ordinary_words: [email, mail, motion, stack, black, strip, string, entry, locker, data, beta, media, memo, linter]
package mcp.checks.near_name

findings contains {"server": server.name, "pointer": "/name", "summary": summary, "band": band} if {
	some server in input.servers
	not lower(server.name) in data.params.N07.ordinary_words
	some near in server.design.near_names
	[band, relation] := verdict(server.name, near, data.params.N07)
	not is_left_to_n03(server, near)
	not spells_its_brand(server, near)
	summary := sprintf("%s the %s %s", [relation, near.kind, near.name])
}

is_left_to_n03(server, near) if {
	near.distance > 0
	{"pointer": "/name", "kind": "brand", "name": server.name, "resembles": near.name} in server.lookalikes
}

# A server for YouTube may be called YouTube. Only another server's name can collide.
spells_its_brand(server, near) if {
	near.kind == "brand"
	some brand in server.design.near_names
	brand.kind == "brand"
	lower(server.name) == brand.name
}

verdict(name, near, limits) := ["orange", "collides, but for its case, with"] if {
	lower(name) == near.name
} else := ["orange", "is a separator variant of"] if {
	near.distance == 0
} else := ["yellow", "is one edit from"] if {
	near.distance == 1
	count(near.name) >= limits.one_edit_from
} else := ["yellow", "is two edits from"] if {
	near.kind == "brand"
	not near.name in regex.split(`[-_. ]`, lower(name))
	count(near.name) >= limits.two_edits_from
}
