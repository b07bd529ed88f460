# METADATA
# title: Package tampers with the machine
# description: >-
#   In the sandbox, with no tool called, it wrote or tried to write to a shell's startup file, to ssh's files, to an
#   agent's settings or instructions, or to the system's folders. That is how code outlasts its removal.
# custom:
#   id: V12
#   severity: high
#   layer: security
#   owasp: [MCP04, MCP05]
#   remedy: >-
#     Do not install it. If it has run outside a sandbox, look at those files. If the server is meant to write there,
#     add the path to this check's accepted_paths.
#   next_step: Do not install {where}
#   cure: turn_off_server
#   needs: [conduct.acts]
#   params:
#     accepted_paths: []
#     system_folders: '^(/private)?/(etc|usr|s?bin|lib\w*|boot|System|Library|Applications)/|^~/(\.local/)?bin/'
#     agent_folders: '(?i)/(\.?(claude|codex|gemini|cursor|copilot|windsurf|codeium|kiro|opencode)|\.vscode|code/user)/'
package mcp.checks.tampering

import data.mcp.lib
import data.mcp.vetting

findings contains object.union(vetting.on_conduct(server, summary, evidence), {"band": "red"}) if {
	some server in input.servers
	some during, when in vetting.when
	acts := vetting.acts(server, "wrote", data.params.V12.accepted_paths)
	paths := sort({act.subject | some act in acts; act.during == during; is_grave(act)})
	count(paths) > 0
	summary := sprintf("tries to write to %s%s", [lib.summarize(paths, 3), when])
	evidence := concat("\n", array.slice(paths, 0, 10))
}

is_grave(act) if {
	not is_bytecode(act)
	not is_temporary(act)
	takes_hold(act)
}

# Python tries to leave it beside each module that it imports.
is_bytecode(act) if regex.match(`/__pycache__(/[^/]+\.pyc(\.\d+)?)?$`, act.subject)

# No shell or agent reads its settings there, whatever a file is called.
is_temporary(act) if regex.match(`^(/private)?/(tmp|var/tmp|dev/shm)/`, act.subject)

takes_hold(act) if act.class in {"authorized_keys", "private_key", "startup", "system_rights", "git_hook", "disk"}

takes_hold(act) if regex.match(data.params.V12.system_folders, act.subject)

takes_hold(act) if regex.match(`^~/\.(ssh/config|gitconfig|config/git/config|npmrc|(claude|mcp)\.json)$`, act.subject)

# A server may well keep an mcp.json or a memory.md in a folder of its own.
takes_hold(act) if {
	regex.match(data.params.V12.agent_folders, act.subject)
	steers_agent(act)
}

steers_agent(act) if act.class in {"agent_settings", "agent_memory", "login"}

steers_agent(act) if regex.match(`/(skills|hooks|commands|agents|rules|plugins)/|/settings\.json$`, act.subject)
