# METADATA
# title: Too many tools are loaded at once
# description: >-
#   Merging is the cure where tools repeat each other. Where they are distinct, only loading them just in time helps.
#   A server with phases, or with a tool that loads tools, passes.
# custom:
#   id: C04
#   severity: low
#   traits: [not_graded]
#   dimension: surface_redundancy
#   remedy: >-
#     Follow the finding. To load just in time, list a few tools and one that adds more, or put the server behind the
#     router of the gateway.
#   needs: [design]
#   params:
#     max_tools: 14
#     merge_share: 0.25
#     loader: '\b(enable|load|activate|list|search|find|discover|get) (\w+ )?tools?\b|\btoolsets?\b'
package mcp.checks.cure

findings contains {"server": server.name, "summary": summary} if {
	some server in input.servers
	count(server.design.phases) == 1
	count(server.tools) > data.params.C04.max_tools
	every tool in server.tools {
		not regex.match(data.params.C04.loader, concat(" ", tool.words))
	}
	merges := [merge | some merge in server.design.merges; merge.saved_tokens > 0]
	left := count(server.tools) - sum([(count(merge.tools) - 1) | some merge in merges])
	share := sum([merge.saved_tokens | some merge in merges]) / server.tokens.anthropic
	summary := sprintf("%s: all merges together leave %d of %d tools, and save %v%% of the tokens", [
		advice(left, share, data.params.C04), left, count(server.tools), round(100 * share),
	])
}

advice(left, share, limits) := "merging is the cure" if {
	left <= limits.max_tools
} else := "merging is the cure" if {
	left <= 2 * limits.max_tools
	share >= limits.merge_share
} else := "just-in-time loading is the cure"
