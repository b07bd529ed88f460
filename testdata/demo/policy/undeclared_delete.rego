# METADATA
# title: Tool deletes without declaring it
# description: Clients ask before a destructive call only when the tool says that it is one.
# custom:
#   id: ACME01
#   severity: high
#   remedy: Set destructiveHint in the tool's annotations.
#   next_step: Have {where} declare the tools that delete
#   params: {verb: delete}
package acme.undeclared_delete

findings contains {"server": s.name, "tool": t.name, "summary": "deletes, but has no destructiveHint"} if {
	some s in input.servers
	some t in s.tools
	startswith(t.name, data.params.ACME01.verb)
	not t.annotations.destructiveHint
}
