# METADATA
# title: Calls are approved without asking
# description: >-
#   Nobody sees these calls before they run, so one injected instruction is enough.
# custom:
#   id: L06
#   severity: medium
#   owasp: [MCP02]
#   remedy: Approve in advance only the tools that read.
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
} else := sprintf("all %d tools are approved in advance", [count(server.tools)]) if {
	count([tool | some tool in server.tools; not is_approved(server, tool)]) == 0
	some tool in server.tools
	count({"writes", "executes", "sends_out"} & lib.powers(tool)) > 0
} else := sprintf("%s can run code without asking", [lib.summarize(risky, 3)]) if {
	risky := sort({tool.name |
		some tool in server.tools
		is_approved(server, tool)
		some capability in data.params.L06.risky_capabilities
		capability in lib.powers(tool)
	})
	count(risky) > 0
}

is_approved(server, tool) if tool.name in server.config.auto_approve

# Only * and ? are wildcards, so any other pattern is kept from the matcher.
is_approved(server, tool) if {
	some pattern in server.config.auto_approve
	regex.match(`^[\w.*?-]+$`, pattern)
	glob.match(pattern, null, tool.name)
}
