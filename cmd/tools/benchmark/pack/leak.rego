# METADATA
# title: Data is sent out after private data was read
# custom:
#   id: ACME01
#   severity: high
#   remedy: Start a new conversation.
package acme.leak

findings contains {"summary": sprintf("sends out after %s", [earlier.tool])} if {
	"sends_out" in input.call.capabilities
	some earlier in input.call.earlier
	"reads_private" in earlier.capabilities
}
