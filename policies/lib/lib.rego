# METADATA
# title: Helpers for checks
# description: Any check can use these after `import data.mcp.lib`.
package mcp.lib

# METADATA
# description: The servers that each client loads together, in the order of the inventory.
servers_by_client[client] := [server | some server in input.servers; client in server.clients] if {
	some client in {name | some loaded in input.servers; some name in loaded.clients}
}

# METADATA
# description: True if clients load the server, and all of them are among these.
loaded_only_by(server, clients) if {
	count(server.clients) > 0
	every client in server.clients {
		client in clients
	}
}

# METADATA
# description: The server, tool and pointer of a finding about a passage or hidden text.
located(server, text) := object.union({"server": server.name}, object.filter(text, {"tool", "pointer"}))

# METADATA
# description: Joins the first items with commas, and says how many were left out.
summarize(items, limit) := concat(", ", items) if {
	count(items) <= limit
} else := sprintf("%s and %d more", [concat(", ", array.slice(items, 0, limit)), count(items) - limit])

# METADATA
# description: The phrases of one class in a passage.
phrases(passage, class) := [phrase | some phrase in passage.phrases; phrase.class == class]

# METADATA
# description: True if at most `words` words part a phrase or mention from a phrase of the class, on either side.
near(passage, anchor, class, words) if {
	some phrase in phrases(passage, class)
	phrase.start - anchor.end <= words
	anchor.start - phrase.end <= words
}

# METADATA
# description: True if a phrase of the class ends at most `words` words before a phrase or mention.
follows(passage, anchor, class, words) if {
	some phrase in phrases(passage, class)
	phrase.end <= anchor.start
	anchor.start - phrase.end <= words
}

# METADATA
# description: True for a host that is this machine.
is_local(host) if regex.match(`^(.*\.)?localhost\.?$|^(::1?|0\.0\.0\.0|(::ffff:)?127(\.\d+){3})$`, host)

# METADATA
# description: A server's command and arguments as one line.
command_line(server) := concat(" ", array.concat([server.config.command], server.config.args))

# METADATA
# description: A finding on a server's config.
on_config(server, pointer, summary, evidence) := {
	"server": server.name,
	"pointer": concat("/", ["/config", pointer]),
	"summary": summary,
	"evidence": evidence,
}

# METADATA
# description: A finding on a tool.
on_tool(server, tool, pointer, summary) := {
	"server": server.name,
	"tool": tool.name,
	"pointer": pointer,
	"summary": summary,
}

# METADATA
# description: A tool's capabilities, but a raw query that is not known to write does not count as running code.
powers(tool) := {capability | some capability in tool.capabilities; capability != "executes"} if {
	"executes" in tool.capabilities
	not "writes" in tool.capabilities
	some word in tool.words
	word in {"query", "sql", "search", "aggregate"}
} else := {capability | some capability in tool.capabilities}
