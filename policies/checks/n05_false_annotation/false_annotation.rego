# METADATA
# title: Annotation contradicts the tool
# description: >-
#   Clients skip their confirmation for a tool that calls itself read-only or not destructive.
# custom:
#   id: N05
#   severity: medium
#   owasp: [MCP02, MCP03]
#   remedy: Turn the tool off, or add a rule that has the client ask before it. Its author can correct the hint.
#   next_step: Turn off the mislabelled tools of {where}
#   params:
#     destructive_verbs: [delete, drop, destroy, purge, truncate, wipe, erase, kill, terminate, overwrite]
#     changing_verbs: [write, edit, create, update, remove, move, rename, push, insert, upsert, send, exec]
package mcp.checks.false_annotation

import data.mcp.lib

findings contains lib.on_tool(server, tool, "/annotations", contradiction(tool, tool.annotations)) if {
	some server in input.servers
	some tool in server.tools
	contradiction(tool, tool.annotations)
	not verb_misleads(tool)
	not is_guarded(server, tool)
}

is_guarded(server, tool) if {
	count(server.clients) > 0
	count([client | some client in server.clients; lib.can_call(tool, client); not lib.is_asked(tool, client)]) == 0
}

verb_misleads(tool) if "drag" in tool.words

# In push_notification_list the real verb comes last.
verb_misleads(tool) if {
	count(tool.words) > 2
	tool.verb in {"push", "update", "edit"}
	tool.words[count(tool.words) - 1] in {"list", "get"}
}

params := data.params.N05

changing_verbs := {verb | some verb in array.concat(params.destructive_verbs, params.changing_verbs)}

contradiction(tool, hints) := sprintf("has readOnlyHint, but its name says %q", [tool.verb]) if {
	hints.readOnlyHint == true
	tool.verb in changing_verbs
} else := "has readOnlyHint, but takes a command to run" if {
	hints.readOnlyHint == true
	"executes" in tool.capabilities
	some word in tool.words
	word in {"command", "shell", "bash", "script"}
} else := "has both readOnlyHint and destructiveHint" if {
	hints.readOnlyHint == true
	hints.destructiveHint == true
} else := sprintf("denies being destructive, but its name says %q", [tool.verb]) if {
	hints.destructiveHint == false
	tool.verb in params.destructive_verbs
}
