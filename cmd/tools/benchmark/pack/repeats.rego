# METADATA
# title: A tool is called very often
# custom:
#   id: ACME07
#   severity: low
#   remedy: Look for a loop.
#   params: {most: 200}
package acme.repeats

findings contains {"summary": sprintf("was called %d times", [earlier.count])} if {
	some earlier in input.call.earlier
	earlier.tool == input.call.tool
	earlier.count > data.params.ACME07.most
}
