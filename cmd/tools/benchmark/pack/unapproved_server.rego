# METADATA
# title: A server is not approved
# custom:
#   id: ACME09
#   severity: high
#   remedy: Ask for the server to be approved.
package acme.unapproved_server

findings contains {"server": server.name, "summary": "is not approved"} if {
	some server in input.servers
	server.name == input.call.server
	not server.name in data.approved.servers
}
