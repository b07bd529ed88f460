# METADATA
# title: A forbidden tool is called
# custom:
#   id: ACME03
#   severity: high
#   remedy: Use another tool.
#   params: {patterns: ["drop_*", "purge_*"]}
package acme.forbidden_tool

findings contains {"summary": sprintf("calls %s", [input.call.tool])} if {
	some pattern in data.params.ACME03.patterns
	glob.match(pattern, [], input.call.tool)
}
