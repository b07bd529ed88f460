# METADATA
# title: Outside content can set off a dangerous chain
# description: >-
#   One client loads a tool that takes in web pages or mail, and tools that such content could tell the model to
#   misuse: to leak private data, run code or change things. This is a risk of the combination, not a sign of an
#   attack. It goes by each tool's capabilities, which are a guess from its definition and its server. The examples
#   are the tools whose names have the most telling words; an earlier list of those outweighs all later ones.
# custom:
#   id: H04
#   severity: medium
#   owasp: [MCP06, MCP10]
#   remedy: Have the client ask before each call at the end of a chain, or load the tools in different projects.
#   params:
#     chains:
#       leak private data: [reads_private, sends_out]
#       run code: [executes]
#       change things: [writes]
#     telling_words:
#       untrusted_content:
#         - [fetch, navigate, browse, scrape, crawl, web, webpage, email, emails, mail, inbox, message, messages,
#           comment, comments, issue, issues, post, posts, timeline, feed, history, thread, transcript]
#         - [fetch, navigate, read, get, content]
#       reads_private:
#         - [secret, secrets, password, credentials, cookies, vault, env, file, email, emails, message, messages]
#         - [contacts, customers, records, query, sql, notes, document, history, drive]
#         - [read, get, export, content]
#       sends_out:
#         - [send, post, publish, fetch, navigate, upload, forward, reply, outbound, request]
#         - [send, email, mail, message, status]
#       executes:
#         - [shell, bash, command, exec, execute, eval, evaluate, script]
#         - [shell, bash, command, ssh, code, run]
#       writes:
#         - [delete, drop, remove, destroy, transfer, pay, order, merge, deploy, push]
#         - [delete, write, update, apply, send, post, click]
#         - [file, email, message, account, user, database, table, repository, branch]
package mcp.checks.dangerous_chain

import data.mcp.lib

findings contains {"server": name, "summary": summary, "evidence": evidence} if {
	some name, chains in chains_by_source
	harms := sort({chain.harm | some chain in chains})

	# Clients that load the same source share one example of each harm.
	examples := [min({[chain.line, chain.end] | some chain in chains; chain.harm == harm}) | some harm in harms]
	lines := [line | some [line, _] in examples]
	ends := [sprintf("%s with %s", [harm, examples[i][1]]) | some i, harm in harms]
	summary := sprintf("outside content can tell the model to %s", [concat(", or ", ends)])
	others := sort({other | some chain in chains; some other in chain.sources} - {name})
	evidence := concat("\n", array.concat(sort(lines), also(others)))
}

also([]) := []

also(others) := [sprintf("content also comes in through %s", [lib.summarize(others, 12)])] if count(others) > 0

# The finding stays on the first server that brings content in, since baselines and waivers name that one.
chains_by_source[sources[0]] contains chain if {
	some servers in lib.servers_by_client
	sources := [server.name | some server in servers; best_tools[[server.name, "untrusted_content"]]]
	source := best_with(servers, "untrusted_content")

	some harm, capabilities in data.params.H04.chains
	steps := array.concat([source], [best_with(servers, capability) | some capability in capabilities])
	count(steps) == count(capabilities) + 1
	labels := [sprintf("%s (%s)", [step.tool, step.server]) | some step in steps]
	chain := {
		"harm": harm,
		"line": sprintf("to %s: %s", [harm, concat(" → ", labels)]),
		"end": steps[count(capabilities)].tool,
		"sources": sources,
	}
}

best_with(servers, capability) := {"server": servers[i].name, "tool": tool} if {
	[_, i, tool] := min([[rank, j, name] |
		some j, server in servers
		[rank, _, name] := best_tools[[server.name, capability]]
	])
}

best_tools[[server.name, capability]] := min(ranked) if {
	some server in input.servers
	powers := [lib.powers(tool) | some tool in server.tools]
	some capability in union({held | some held in powers})
	ranked := [[misses(server.tools[i], capability), i, server.tools[i].name] | some i, held in powers; capability in held]
}

# For each list of telling words, 1 if the name has none. The least of these is the best.
misses(tool, capability) := [miss(words, telling) | some telling in telling_words[capability]] if {
	words := {word | some word in tool.words}
}

miss(words, telling) := 1 - min([1, count(words & telling)])

telling_words[capability] := [{word | some word in words} | some words in lists] if {
	some capability, lists in data.params.H04.telling_words
}
