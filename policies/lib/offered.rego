package mcp.lib

# METADATA
# description: True if the client's own filter, or our proxy, keeps the tool out of the model's list.
is_filtered(tool, client) if client in tool.filtered_by

# METADATA
# description: True if the model can call the tool in that client, from its list or on demand.
# scope: document
can_call(tool, client) if not is_filtered(tool, client)

can_call(tool, _) if tool.on_demand

# METADATA
# description: True if a rule of the client has each call of the tool confirmed.
is_asked(tool, client) if client in tool.asked_by

# METADATA
# description: True if the tool is turned off in the client, and not just left out by the client itself.
is_turned_off(tool, client) if {
	client in tool.filtered_by
	not client in object.get(tool, "dropped_by", [])
}

# METADATA
# description: True if the tool is turned off in each client of its server.
is_off_everywhere(server, tool) if {
	count(tool.filtered_by) > 0
	every client in server.clients { is_turned_off(tool, client) }
}

# METADATA
# description: True if the tool is turned off in each client of its server but these.
on_only_in(server, tool, clients) if {
	count(server.clients) > 0
	count([client | some client in server.clients; not client in clients; not is_turned_off(tool, client)]) == 0
}

# METADATA
# description: True if our proxy or gateway does not list the tool, so that no client sees it.
is_held_back(server, tool) if {
	server.served_tokens
	not tool.served_tokens
}

# METADATA
# description: The remedy for a tool at which a client stumbles before it applies its own filter.
hide_before_the_client := concat(" ", [
	"Hide the tool behind mcp-checkup serve --deny-tools NAME --wrap, as a client reads it before its own filter.",
	"Its author can correct the schema.",
])
