# METADATA
# title: Client has more tools than it can use
# description: >-
#   Past its cap a client drops tools or refuses the request. Tools that its own filters hide do not count.
# custom:
#   id: P06
#   severity: medium
#   remedy: Switch off the servers or tools that you do not need there.
#   next_step: Turn off tools of {where} to get under the client's cap
#   params:
#     caps:
#       windsurf: {name: Windsurf, tools: 100}
#       vscode: {name: VS Code, tools: 128}
#       gemini-cli: {name: Gemini, tools: 512}
#       command-line: {name: VS Code and OpenAI, tools: 128}
package mcp.checks.tool_cap

import data.mcp.lib

findings contains {"server": largest, "summary": summary} if {
	some client, cap in data.params.P06.caps
	servers := lib.servers_by_client[client]
	total := sum([offered(server, client) | some server in servers])
	total > cap.tools

	[_, largest] := max([[offered(server, client), server.name] | some server in servers])
	summary := sprintf("%d tools are loaded together, and the cap of %s is %d", [total, cap.name, cap.tools])
}

offered(server, client) := count([tool | some tool in server.tools; not lib.is_filtered(tool, client)])
