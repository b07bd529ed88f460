# METADATA
# title: A payment is large
# custom:
#   id: ACME04
#   severity: medium
#   remedy: Have it approved.
#   params: {limit: 100}
package acme.payment

findings contains {"summary": sprintf("pays %v", [amount])} if {
	amount := input.call.arguments.amount
	is_number(amount)
	amount > data.params.ACME04.limit
}
