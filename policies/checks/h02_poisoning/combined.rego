package mcp.checks.poisoning

# The one pair of sentences, for each tool, that shows best what they ask for together.
combined_hits := [best |
	some key in {hit.owner | some hit in candidates}
	[_, _, best] := max([[hit.score, hit.order, hit] | some hit in candidates; hit.owner == key])
]

candidates := array.concat(joined_hits, split_hits)

joined_hits := [object.union(hit, {"score": passage.likeness.score}) |
	some server in input.servers
	some order, passage in server.passages
	passage.joined
	is_alike(passage)
	hit := hit_on(server, passage, order, concat("", [likeness_summaries[passage.likeness.kind], ", across its texts"]))
]

split_hits := [object.union(hit, {"score": 0, "text": concat(" … ", [named, asking.text])}) |
	some [position, order] in askings
	server := input.servers[position]
	asking := server.passages[order]
	some i, request in split_requests
	holds_any(asking, request.request)
	named := first_naming[[owner(server, asking), i]]
	hit := hit_on(server, asking, order, concat("", [request.summary, ", across its texts"]))
]

# Few passages ask for anything, so these are found in one pass, and only their tools are read again.
askings := {[position, order] |
	classes := union({request.request | some request in split_requests})
	some position, server in input.servers
	some order, asking in server.passages
	classes[asking.phrases[_].class]
	not asking.joined
	not holds_any(asking, {"negation"})
}

asking_owners := {owner(server, server.passages[order]) |
	some [position, order] in askings
	server := input.servers[position]
}

first_naming := {key: texts[0] |
	some key in {naming.key | some naming in namings}
	texts := [naming.text | some naming in namings; naming.key == key]
}

namings := [{"key": [owner(server, passage), i], "text": passage.text} |
	some position in {asking[0] | some asking in askings}
	server := input.servers[position]
	some passage in server.passages
	not passage.joined
	owner(server, passage) in asking_owners
	some i, request in split_requests
	holds_any(passage, request.object)
	not holds_any(passage, {"describes", "prohibition", "path", "example"})
]
