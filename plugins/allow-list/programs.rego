# METADATA
# title: Local program is not allowed
# description: A program or script on the machine has had no review as a package.
# custom:
#   id: ALLOW05
#   severity: high
#   remedy: Run a listed program, or ask for a review.
package allow_list.programs

import data.allow_list.lists
import data.mcp.lib

findings contains lib.on_config(server, "programs", summary, program) if {
	some server in input.servers
	some program in server.config.programs
	not lists.has_program(program)
	summary := sprintf("the program %s is not on the list", [program])
}
