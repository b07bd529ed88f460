# METADATA
# title: Part of the source is unknown
# description: Only running the server would tell this, so any layer of the card may be better than the server.
# custom:
#   id: F03
#   severity: low
#   traits: [marks_gap]
#   layer: footprint
#   remedy: Save what the running server lists, with mcp-checkup dump, and grade that.
#   needs: [design]
#   params: {band: yellow}
package mcp.checks.unknown_source

findings contains object.union(finding, object.filter(gap, {"tool"})) if {
	some server in input.servers
	some i, gap in server.code.gaps
	finding := {
		"server": server.name,
		"pointer": sprintf("/code/gaps/%d", [i]),
		"summary": gap.what,
		"band": data.params.F03.band,
	}
}
