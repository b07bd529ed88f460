# METADATA
# title: Text beside the tools is heavy
# description: >-
#   Clients put a server's instructions into every request, and no tool list shows them. Its lists of prompts and
#   resources seldom reach the model, so they count only if you set list_tokens above 0, and they cost no points.
# custom:
#   id: T04
#   severity: low
#   dimension: context_efficiency
#   remedy: Keep in the instructions only what no single tool can say. Replace a long list of resources by a template.
#   needs: [design]
#   params: {good_tokens: 1000, bad_tokens: 3000, list_tokens: 0, points: 10}
package mcp.checks.hidden_injector

import data.mcp.authors

findings contains {"server": server.name, "pointer": "/instructions", "summary": summary, "points": points} if {
	some server in input.servers
	tokens := server.other_tokens.instructions
	points := data.params.T04.points * authors.excess(tokens, data.params.T04.good_tokens, data.params.T04.bad_tokens)
	points > 0
	summary := sprintf("its instructions have %d tokens (free up to %v)", [tokens, data.params.T04.good_tokens])
}

findings contains {"server": server.name, "pointer": concat("", ["/", list]), "summary": summary} if {
	data.params.T04.list_tokens > 0
	some server in input.servers
	templates := {"resource_templates": object.get(server, ["design", "template_tokens"], 0)}
	some list, tokens in object.union(object.filter(server.other_tokens, {"prompts", "resources"}), templates)
	tokens > data.params.T04.list_tokens
	summary := sprintf("its list of %s has %d tokens", [list, tokens])
}
