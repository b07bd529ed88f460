# METADATA
# title: Installing the package does harm
# description: >-
#   An install script of the package or of a dependency runs code that it downloads or decodes, reads credentials,
#   sends the environment away, changes what starts with the machine, or calls a paste site, tunnel or collector.
# custom:
#   id: V04
#   severity: high
#   layer: security
#   owasp: [MCP04]
#   remedy: Do not install it. If you have read the command and expect it, add it to this check's accepted_commands.
#   next_step: Do not install {where}
#   cure: turn_off_server
#   needs: [releases.install_scripts]
#   params: {accepted_commands: []}
package mcp.checks.harmful_install

import data.mcp.lib
import data.mcp.vetting

findings contains vetting.on_release(server, summary, install.command) if {
	some server in input.servers
	some release in server.releases
	some owner in array.concat([release], release.dependencies)
	some install in owner.install_scripts
	not install.command in data.params.V04.accepted_commands
	summary := sprintf("the %s script of %s %s", [install.kind, vetting.label(owner), min(harms(install.script))])
}

findings contains vetting.on_conduct(server, sprintf("calls %s while it is installed", [act.subject]), act.subject) if {
	some server in input.servers
	some act in vetting.acts(server, "network", [])
	act.during == "install"
	act.class == "drop"
}

harms(script) := {harm |
	some step in script.steps
	some harm in union({unread_code(script, step), thefts(script, step), holds(step)})
}

# A known vendor's installer is V05's.
unread_code(script, step) := downloads | decodings if {
	origins := lib.steps_at(script, object.get(step, "runs", []))
	downloads := {sprintf("downloads code from %s and runs it", [host.name]) |
		lib.does(step, {"runs"})
		some source in array.concat(origins, [step])
		lib.does(source, {"fetches"})
		some host in source.hosts
		not host.kind in {"local", "vendor"}
	}
	decodings := {"decodes hidden code and runs it" | some source in origins; lib.does(source, {"decodes"})}
}

thefts(script, step) := union({reads, sends, calls}) if {
	reads := {sprintf("reads %s", [path.path]) |
		some path in step.reads
		path.kind in {"private_key", "browser_store", "password_store", "wallet", "login"}
	}
	sends := {sprintf("sends secrets to %s", [host.name]) |
		some host in lib.outside_hosts(step)
		some source in array.concat(lib.steps_at(script, object.get(step, "from", [])), [step])
		gives_secrets(source)
	}
	calls := {sprintf("talks to %s", [host.name]) | some host in step.hosts; host.kind == "drop"}
}

gives_secrets(step) if lib.does(step, {"environment", "keychain"})

gives_secrets(step) if {
	some path in step.reads
	path.kind in {"token_file", "secret_file", "environment", "history", "transcript"}
}

holds(step) := writes | others if {
	writes := {sprintf("writes to %s", [path.path]) |
		some path in step.writes
		path.kind in {"authorized_keys", "private_key", "startup", "system_rights", "host_names", "disk"}
	}
	others := {words |
		some effect, words in {"interactive": "opens a shell to the outside", "weakens": "switches off a defence"}
		effect in step.effects
	}
}
