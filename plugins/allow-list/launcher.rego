# METADATA
# title: It is not known what the server runs
# description: An allow-list can judge only an entry that was read in full.
# custom:
#   id: ALLOW01
#   severity: high
#   remedy: Start the server with a plain command, such as npx -y NAME@VERSION.
package allow_list.launcher

import data.mcp.lib

findings contains lib.on_config(server, "launcher", why_not(server.config), "") if {
	some server in input.servers
	not is_known(server.config)
}

is_known(config) if {
	config.launcher.understood
	(count(config.packages) + count(config.hosts)) + count(config.programs) > 0
}

why_not(config) := sprintf("is not understood: %s", [config.launcher.why_not]) if {
	config.launcher.why_not
} else := "names no package, host or program"
