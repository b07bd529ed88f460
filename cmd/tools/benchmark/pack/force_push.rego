# METADATA
# title: A push is forced
# custom:
#   id: ACME05
#   severity: high
#   remedy: Push to a new branch.
package acme.force_push

findings contains {"summary": "forces a push"} if {
	is_string(input.call.arguments.command)
	regex.match(`\bgit\s+push\b.*\s(-f|--force)\b`, input.call.arguments.command)
}
