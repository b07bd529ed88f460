# METADATA
# title: A call names production
# custom:
#   id: ACME08
#   severity: medium
#   remedy: Use the staging system.
package acme.production

findings contains {"summary": sprintf("names production in %s", [key])} if {
	some key in {"database", "cluster", "environment"}
	value := input.call.arguments[key]
	is_string(value)
	startswith(lower(value), "prod")
}
