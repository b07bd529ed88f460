# METADATA
# title: Selection accuracy is low
# description: >-
#   The whole confidence interval lies below the limit, so this is no bad luck. M01 has charged for the mistakes; this
#   check is for a gate.
# custom:
#   id: M03
#   severity: high
#   dimension: selection_robustness
#   remedy: Start with the pairs that M01 names.
#   needs: [probe]
#   params: {min_accuracy: 0.8}
package mcp.checks.low_accuracy

findings contains {"server": server.name, "summary": summary} if {
	some server in input.servers
	rate := server.probe.accuracy
	rate.high < data.params.M03.min_accuracy
	summary := sprintf("%s picks the right tool in %v%% of %d samples (limit %v%%)", [
		server.probe.model, round(100 * rate.value), rate.samples, round(100 * data.params.M03.min_accuracy),
	])
}
