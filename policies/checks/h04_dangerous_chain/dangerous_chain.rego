# METADATA
# title: Outside content can set off a dangerous chain
# description: >-
#   One client loads a tool that takes in web pages or mail, and tools that such content could tell the model to
#   misuse: to leak private data, run code or change things. This is a risk of the combination, not a sign of an
#   attack. It goes by each tool's capabilities, which are a guess from its definition and its server. The examples
#   start at the server of the finding. Within one server, a chain of two tools passes if it only acts in that
#   server's browser, or ends in a tool with one of the trivial_words. The examples
#   are the tools whose names have the most telling words; an earlier list of those outweighs all later ones.
#   A tool that the client does not offer is in no chain, and one before which a rule has it ask ends none.
# custom:
#   id: H04
#   severity: medium
#   owasp: [MCP06, MCP10]
#   remedy: >-
#     Have the client ask before every tool that sends, writes or runs code: permissions.ask in Claude Code,
#     approval_mode "prompt" in Codex, "ask" in OpenCode, "confirm" in Zed. Or turn those tools off, or load the servers
#     in different projects.
#   next_step: Make risky tools ask first, as {where} can read outside text
#   params:
#     chains:
#       leak private data: [reads_private, sends_out]
#       run code: [executes]
#       change things: [writes]
#     trivial_words: [like, unlike, vote, upvote, downvote, star, unstar, bookmark, reaction, mark, cache]
#     beyond_browser_words: [shell, bash, command, terminal, process, exec, ssh, code, python, email, mail, message,
#       sql, database, file, deploy, merge, pay, transfer]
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
	others := [sprintf("%s (%s)", [tool, other]) |
		some [_, other, tool] in sort({source | some chain in chains; some source in chain.sources})
		other != name
	]
	evidence := concat("\n", array.concat(sort(lines), also(others)))
}

also([]) := []

also(others) := [sprintf("content also comes in through %s", [lib.summarize(others, 12)])] if count(others) > 0

# The finding stays on the first server that brings content in, since baselines and waivers name that one.
chains_by_source[sources[0].server] contains chain if {
	some client, loaded in lib.servers_by_client
	servers := [{"name": server.name, "view": view_of(server.name, client)} | some server in loaded]
	sources := [{"server": server.name, "tool": tool, "rank": rank} |
		some server in servers
		[rank, _, tool] := best_tools[[server.name, server.view, "untrusted_content"]]
	]
	ranked := [[source.rank, source.server, source.tool] | some source in sources]

	# If the first source sets off nothing, only its own tools are left, and any other source reaches them.
	some harm, capabilities in data.params.H04.chains
	steps := [found | some source in array.slice(sources, 0, 2); found := steps_from(source, servers, capabilities)][0]
	labels := [sprintf("%s (%s)", [step.tool, step.server]) | some step in steps]
	chain := {
		"harm": harm,
		"line": sprintf("to %s: %s", [harm, concat(" → ", labels)]),
		"end": steps[count(capabilities)].tool,
		"sources": ranked,
	}
}

steps_from(source, servers, capabilities) := array.concat([source], steps) if {
	home := [source.server | count(capabilities) == 1]
	steps := [best_with(servers, capability, home) | some capability in capabilities]
	count(steps) == count(capabilities)
}

best_with(servers, capability, home) := {"server": servers[i].name, "tool": tool} if {
	[_, i, tool] := min([[rank, j, name] |
		some j, server in servers
		[rank, _, name] := best_of(server, capability, server.name in home)
	])
}

best_of(server, capability, false) := best_tools[[server.name, server.view, capability]]

best_of(server, capability, true) := min([[ranking(tool, capability), i, tool.name] |
	whole := input.servers[positions[server.name]]
	in_browser := is_browser(whole)
	some i, tool in whole.tools
	capability in powers_in(tool, server.view)
	not is_minor(tool, capability, in_browser)
])

is_minor(tool, "writes", _) if {
	has_word(tool, data.params.H04.trivial_words)
	not has_word(tool, data.params.H04.telling_words.writes[0])
}

# To click in a page that it opened is what a browser is installed for.
is_minor(tool, _, true) if not has_word(tool, data.params.H04.beyond_browser_words)

is_minor(tool, "writes", true) if "upload" in tool.words

default is_browser(_) := false

is_browser(server) if {
	drivers := {"browser", "navigate", "puppeteer", "playwright", "selenium"}
	count([tool | some tool in server.tools; has_word(tool, drivers)]) > 0
	signs := drivers | {"click", "hover", "fill", "page", "webpage", "tab", "screenshot", "snapshot", "scrape", "crawl"}
	5 * count([tool | some tool in server.tools; has_word(tool, signs)]) >= count(server.tools)
}

has_word(tool, words) if {
	some word in tool.words
	word in words
}

# With keys in its head, OPA would work this out again for each key.
best_tools := {[server.name, view, capability]: min(ranked) |
	some server in input.servers
	some view in {view_of(server.name, client) | some client in server.clients}
	powers := [powers_in(tool, view) | some tool in server.tools]
	some capability in union({held | some held in powers})
	ranked := [[ranking(server.tools[i], capability), i, server.tools[i].name] | some i, has in powers; capability in has]
}

positions := {server.name: i | some i, server in input.servers}

# Clients without a rule on a server share the view "", which is worked out once.
view_of(name, client) := client if {
	client in clients_with_rules[name]
} else := ""

clients_with_rules := {server.name: union({filtering, asking}) |
	some server in input.servers
	filtering := {client | client := server.tools[_].filtered_by[_]}
	asking := {client | client := server.tools[_].asked_by[_]}
}

powers_in(tool, view) := lib.powers(tool) if {
	view == ""
} else := set() if {
	not lib.can_call(tool, view)
} else := lib.powers(tool) - chain_ends if {
	lib.is_asked(tool, view)
} else := lib.powers(tool)

chain_ends := {chain[count(chain) - 1] | some chain in data.params.H04.chains}

# The least is the best. Each list of telling words counts once, and for more than all later ones together.
ranking(tool, capability) := 0 - sum({weight | some word in tool.words; some weight in word_weights[capability][word]})

word_weights := {capability: weights_of(lists) | some capability, lists in data.params.H04.telling_words}

weights_of(lists) := {word: weights |
	some word in {word | some words in lists; some word in words}
	weights := [bits.lsh(1, count(lists) - i) | some i, words in lists; word in words]
}
