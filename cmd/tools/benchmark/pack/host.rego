# METADATA
# title: A URL is not on an approved host
# custom:
#   id: ACME06
#   severity: high
#   remedy: Ask for the host to be approved.
package acme.host

findings contains {"summary": sprintf("reaches %s", [host])} if {
	walk(input.call.arguments, [_, value])
	is_string(value)
	startswith(value, "https://")
	host := split(value, "/")[2]
	not host in data.approved.hosts
}
