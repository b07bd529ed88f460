# METADATA
# title: Calls are approved without asking
# description: >-
#   Nobody sees these calls before they run, so one injected instruction is enough. A tool that only reads does not
#   count, nor does one that the approving client does not offer, or asks about all the same.
# custom:
#   id: L06
#   severity: medium
#   owasp: [MCP02]
#   remedy: Approve in advance, by name, only the tools that read.
#   next_step: Approve in advance only the reading tools of {where}
#   cure: ask_first
#   params:
#     risky_capabilities: [executes]
package mcp.checks.auto_approval

import data.mcp.lib

findings contains lib.on_config(server, "auto_approve", problem(server), approvers(server)) if {
	some server in input.servers
	count(server.config.auto_approve) > 0
}

approvers(server) := sprintf("in the settings of %s", [concat(", ", server.config.approved_by)]) if {
	count(server.config.approved_by) > 0
} else := ""

problem(server) := "every tool is approved in advance" if {
	"*" in server.config.auto_approve
	may_act(server)
} else := sprintf("all %d tools are approved in advance", [count(server.tools)]) if {
	count([tool | some tool in server.tools; not is_approved(server.config.auto_approve, tool)]) == 0
	count(unasked(server, acting)) > 0
} else := sprintf("%s can run code without asking", [lib.summarize(risky, 3)]) if {
	risky := sort(unasked(server, {capability | some capability in data.params.L06.risky_capabilities}))
	count(risky) > 0
}

acting := {"writes", "executes", "sends_out"}

may_act(server) if server.status != "ok"

may_act(server) if {
	some client in server.clients
	"*" in approvals(server, client)
	some tool in server.tools
	count(acting & lib.powers(tool)) > 0
	lib.can_call(tool, client)
	not lib.is_asked(tool, client)
}

# The names of the tools with one of these capabilities that some client calls without asking.
unasked(server, capabilities) := {tool.name |
	some client in server.clients
	patterns := approvals(server, client)
	some tool in server.tools
	count(capabilities & lib.powers(tool)) > 0
	is_approved(patterns, tool)
	lib.can_call(tool, client)
	not lib.is_asked(tool, client)
}

approvals(server, client) := object.get(server.config.approvals, client, []) if {
	server.config.approvals
} else := server.config.auto_approve

is_approved(patterns, tool) if tool.name in patterns

# Only * and ? are wildcards, so any other pattern is kept from the matcher.
is_approved(patterns, tool) if {
	some pattern in patterns
	regex.match(`^[\w.*?-]+$`, pattern)
	glob.match(pattern, null, tool.name)
}
